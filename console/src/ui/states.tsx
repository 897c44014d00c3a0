// What stands in for data that is empty, on its way, or refused.
import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { isRefusal, Refusal, Unreachable } from "../api/client";
import type { Live } from "../api/queries";
import { Link } from "../app/location";

export function Empty({ children }: { children: ReactNode }): ReactNode {
  return <p className="empty">{children}</p>;
}

export function Problem({ error, children }: { error: Error; children?: ReactNode }): ReactNode {
  const places = (error instanceof Refusal && error.problem.problems) || [];
  return (
    <div className="problem" role="alert">
      <CircleAlert />
      <div>
        {places.length === 0 && <p>{error.message}</p>}
        {places.map(({ file, line, column, message }) => (
          <p key={`${file}:${line}:${column}:${message}`}>
            <code>{`${file}:${line}:${column}`}</code> {message}
          </p>
        ))}
        {children}
      </div>
    </div>
  );
}

/** While the server is away, the last answer stays in view under the banner that says so. */
export function Loaded<T>({ from, children }: { from: Live<T>; children: (data: T) => ReactNode }): ReactNode {
  const { data, error } = from;
  const isStillTrue = !error || error instanceof Unreachable;
  if (data !== undefined && isStillTrue) return children(data);
  if (!error) return <output className="loading">Loading…</output>;
  return (
    <Problem error={error}>
      {isRefusal(error, 404) && (
        <p>
          It may be in another namespace, or purged after its retention. <Link to="/">Go to the dashboard</Link>
        </p>
      )}
    </Problem>
  );
}
