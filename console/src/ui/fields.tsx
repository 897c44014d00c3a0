// The fields of dialogs. Each holds text, under its name.
import {
  createContext,
  type Dispatch,
  type ReactNode,
  type SetStateAction,
  useContext,
  useEffect,
  useId,
  useState,
} from "react";
import { EDITABLE_LENGTH } from "../api/json";
import { bytes } from "./format";
import { DownloadButton } from "./Json";

export type Values = Record<string, string | undefined>;
export type Form = [Values, Dispatch<SetStateAction<Values>>];
export const Form = createContext<Form>([{}, () => {}]);

export interface FieldProps {
  name: string;
  label: string;
  hint?: ReactNode;
  placeholder?: string;
  required?: boolean;
  /** `list` is text with commas; `code` and `json` have several lines. */
  kind?: "text" | "number" | "list" | "time" | "code" | "json";
  options?: [value: string, label: string][];
  suggestions?: string[];
}

export function Field({
  name,
  label,
  hint,
  placeholder,
  required,
  kind = "text",
  options,
  suggestions,
}: FieldProps): ReactNode {
  const [values, setValues] = useContext(Form);
  const id = useId();
  const value = values[name] ?? "";
  const set = (text: string): void => setValues((others) => ({ ...others, [name]: text || undefined }));
  const shared = {
    id,
    value,
    required,
    "aria-describedby": hint ? `${id}-hint` : undefined,
    onChange: (event: { target: { value: string } }) => set(event.target.value),
  };
  const isLong = kind === "code" || kind === "json";
  const control = (): ReactNode => {
    if (options) {
      return (
        <select {...shared}>
          {options.map(([option, text]) => (
            <option key={option} value={option}>
              {text}
            </option>
          ))}
        </select>
      );
    }
    if (value.length > EDITABLE_LENGTH) return <LargeValue id={id} text={value} name={name} onChange={set} />;
    if (isLong) {
      const rows = Math.min(12, Math.max(2, value.split("\n", 12).length));
      return <textarea {...shared} placeholder={placeholder} rows={rows} spellCheck={false} />;
    }
    const type = kind === "time" ? "datetime-local" : kind === "number" ? "number" : "text";
    return (
      <input
        {...shared}
        type={type}
        placeholder={placeholder}
        list={suggestions && `${id}-list`}
        autoComplete="off"
        spellCheck={false}
      />
    );
  };
  return (
    <div className={isLong ? "field long" : "field"}>
      <label htmlFor={id}>{label}</label>
      {control()}
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      )}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

/** A browser's editor would freeze the page with this much text. */
function LargeValue({
  id,
  text,
  name,
  onChange,
}: {
  id: string;
  text: string;
  name: string;
  onChange: (text: string) => void;
}): ReactNode {
  return (
    <>
      <p className="muted">{`${bytes(text.length)} is too much to edit here. Download it, and choose the edited file.`}</p>
      <div className="row">
        <DownloadButton text={text} file={`${name}.json`} />
        <input id={id} type="file" onChange={(event) => event.target.files?.[0]?.text().then(onChange)} />
      </div>
    </>
  );
}

export function ReasonField(): ReactNode {
  return (
    <div className="long">
      <Field name="reason" label="Reason" placeholder="For the audit trail" />
    </div>
  );
}

export const typedNumber = (text?: string): number | undefined => (text ? Number(text) : undefined);
export const typedTime = (text?: string): string | undefined => text && new Date(text).toISOString();

const TYPING_PAUSE_MS = 250;

/** The value, once typing has paused. It must keep its identity between changes. */
export function useSettled<T>(value: T): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(setSettled, TYPING_PAUSE_MS, value);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
