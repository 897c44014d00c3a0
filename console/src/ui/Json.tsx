// Showing users' data, however large it is.
import { Check, Copy, Download } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { encode, pretty } from "../api/json";
import { bytes } from "./format";

const SHOWN_LENGTH = 20_000;
const LINE_LENGTH = 160;

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  const [copied, setCopied] = useState<string>();
  // Browsers offer the clipboard only on HTTPS and loopback.
  if (!isSecureContext) return null;
  const copy = (): Promise<void> => navigator.clipboard.writeText(text).then(() => setCopied(text));
  return (
    <button
      type="button"
      className="icon"
      aria-label={label}
      title={label}
      onClick={copy}
      onBlur={() => setCopied(undefined)}
    >
      {copied === text ? <Check /> : <Copy />}
    </button>
  );
}

export function DownloadButton({ text, file }: { text: string; file: string }): ReactNode {
  const download = (): void => {
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: file }).click();
    URL.revokeObjectURL(href);
  };
  return (
    <button type="button" onClick={download}>
      <Download /> Download
    </button>
  );
}

export function JsonBlock({ value, name }: { value: unknown; name: string }): ReactNode {
  const text = encode(value);
  const laidOut = useMemo(() => pretty(value), [value]);
  return (
    <div className="json">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <pre tabIndex={0}>{laidOut.slice(0, SHOWN_LENGTH)}</pre>
      <CopyButton text={text} label={`Copy ${name}`} />
      {laidOut.length > SHOWN_LENGTH && (
        <footer>
          <span className="muted">{`This is the start of ${bytes(text.length)}.`}</span>
          <DownloadButton text={text} file={`${name}.json`} />
        </footer>
      )}
    </div>
  );
}

export function JsonLine({ value }: { value: unknown }): ReactNode {
  if (value === undefined || value === null) return null;
  const text = encode(value);
  return <code className="line">{text.length > LINE_LENGTH ? `${text.slice(0, LINE_LENGTH)}…` : text}</code>;
}

/** On one line if it is short, and otherwise folded. */
export function JsonValue({ value, name }: { value: unknown; name: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const text = encode(value);
  if (text.length <= 60) return <code>{text}</code>;
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <JsonLine value={value} />
      </summary>
      {isOpen && <JsonBlock value={value} name={name} />}
    </details>
  );
}
