// Seven days side by side, in the browser's zone.
import type { CSSProperties, ReactNode } from "react";
import type { Schema } from "../../api/types";
import { BlackoutEditor, ScheduleEditor } from "../../editors/calendars";
import { useShow } from "../../ui/dialogs";
import { clockTime, dayAndTime, dayName } from "../../ui/format";

type Calendar = Schema["Calendar"];

const HOURS = [0, 3, 6, 9, 12, 15, 18, 21];
/** A schedule with more firings in a week is named above the days, and not drawn. */
const MOST_DRAWN = 7 * 6;
/** Firings within so many minutes share a row, so that their labels do not cover each other. */
const ROW_MINUTES = 60;

export function addDays(day: Date, days: number): Date {
  return new Date(day.getFullYear(), day.getMonth(), day.getDate() + days);
}

const minutesOf = (at: Date): number => at.getHours() * 60 + at.getMinutes();
const percent = (minutes: number): string => `${minutes / 14.4}%`;
const isDense = ({ times }: Schema["PlannedRuns"]): boolean => times.length > MOST_DRAWN;

function Day({ day, calendar }: { day: Date; calendar: Calendar }): ReactNode {
  const show = useShow();
  const [next, now] = [addDays(day, 1), new Date()];
  const isToday = day <= now && now < next;
  const periods = calendar.blackouts.flatMap(({ name, periods: all }) =>
    all
      .map(({ from, to }) => ({ name, from: new Date(from), to: new Date(to) }))
      .filter(({ from, to }) => from < next && to > day),
  );
  const firings = calendar.schedules
    .filter((schedule) => !isDense(schedule))
    .flatMap(({ name, times }) => times.map((time) => ({ name, at: new Date(time) })))
    .filter(({ at }) => day <= at && at < next);
  const rows = Map.groupBy(firings, ({ at }) => minutesOf(at) - (minutesOf(at) % ROW_MINUTES));
  const place = (from: Date, to: Date, lane: number): CSSProperties => {
    const [top, bottom] = [from < day ? 0 : minutesOf(from), to >= next ? 1440 : minutesOf(to)];
    const overlapping = periods.slice(0, lane).filter((other) => other.from < to && other.to > from).length;
    return { top: percent(top), height: percent(bottom - top), left: `${Math.min(60, overlapping * 30)}%` };
  };
  return (
    <div className={isToday ? "day today" : "day"}>
      <h3>{dayName(day)}</h3>
      <div>
        {periods.map(({ name, from, to }, lane) => (
          <button
            key={`${name} ${from}`}
            type="button"
            className="period"
            style={place(from, to, lane)}
            title={`${dayAndTime(from)} to ${dayAndTime(to)}`}
            onClick={() => show(<BlackoutEditor name={name} />)}
          >
            {name}
          </button>
        ))}
        {[...rows].map(([minutes, inRow]) => (
          <div key={minutes} className="firings" style={{ top: percent(minutes) }}>
            {inRow.map(({ name, at }) => (
              <button
                key={`${name} ${at}`}
                type="button"
                title={`${name}, ${dayAndTime(at)}`}
                onClick={() => show(<ScheduleEditor name={name} />)}
              >
                {clockTime(at)} {name}
              </button>
            ))}
          </div>
        ))}
        {isToday && <hr style={{ top: percent(minutesOf(now)) }} />}
      </div>
    </div>
  );
}

export function Week({ first, calendar }: { first: Date; calendar: Calendar }): ReactNode {
  const show = useShow();
  const dense = calendar.schedules.filter(isDense);
  return (
    <>
      {dense.length > 0 && (
        <div className="row padded">
          <span className="muted">Many times a day</span>
          {dense.map(({ name }) => (
            <button key={name} type="button" className="chip" onClick={() => show(<ScheduleEditor name={name} />)}>
              {name}
            </button>
          ))}
        </div>
      )}
      <div className="week">
        <div className="hours" aria-hidden>
          {HOURS.map((hour) => (
            <span key={hour}>{`${hour}`.padStart(2, "0")}:00</span>
          ))}
        </div>
        {Array.from({ length: 7 }, (_, days) => addDays(first, days)).map((day) => (
          <Day key={day.getTime()} day={day} calendar={calendar} />
        ))}
      </div>
    </>
  );
}
