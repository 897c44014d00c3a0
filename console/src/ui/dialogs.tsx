// Every change is made in a dialog that says what it will do, and shows the server's refusal in place.
import { useMutation } from "@tanstack/react-query";
import { X } from "lucide-react";
import {
  createContext,
  type Dispatch,
  type ReactNode,
  type SetStateAction,
  type SubmitEvent,
  useContext,
  useEffect,
  useId,
  useMemo,
  useRef,
  useState,
} from "react";
import { usePathname } from "wouter/use-browser-location";
import type { Client } from "../api/client";
import { cache, Namespace, useClient } from "../api/queries";
import { useMay } from "../app/session";
import { Form, type Values } from "./fields";
import { Problem } from "./states";

interface Stage {
  show: Dispatch<SetStateAction<ReactNode>>;
  announce: (text: string) => void;
}

const StageContext = createContext<Stage>({ show: () => {}, announce: () => {} });
/** A dialog that closes must not take away one that has followed it. */
const Shown = createContext<ReactNode>(undefined);
const ANNOUNCED_MS = 5000;

/** Dialogs live here and not by their buttons, which a live update may take away. */
export function DialogStage({ children }: { children: ReactNode }): ReactNode {
  const [dialog, show] = useState<ReactNode>();
  const [announced, announce] = useState("");
  const isOpen = dialog !== undefined;
  const [stage] = useState({ show, announce });
  const pathname = usePathname();
  // biome-ignore lint/correctness/useExhaustiveDependencies: a dialog ends with its page
  useEffect(() => show(undefined), [pathname]);
  // The browser loses track of the button when one dialog takes the place of another.
  const opener = useMemo(() => (isOpen ? document.activeElement : null), [isOpen]);
  useEffect(() => () => (opener as HTMLElement | null)?.focus(), [opener]);
  useEffect(() => {
    const timer = announced ? setTimeout(announce, ANNOUNCED_MS, "") : undefined;
    return () => clearTimeout(timer);
  }, [announced]);
  return (
    <StageContext value={stage}>
      {children}
      <Shown value={dialog}>{dialog}</Shown>
      <output className="toast">{announced}</output>
    </StageContext>
  );
}

export function useShow(): (dialog: ReactNode) => void {
  const { show } = useContext(StageContext);
  const namespace = useContext(Namespace);
  return (dialog) =>
    show(
      <Namespace key={performance.now()} value={namespace}>
        {dialog}
      </Namespace>,
    );
}

interface ActionProps {
  opens: ReactNode;
  look?: "primary" | "danger";
  needs?: "operator" | "admin";
  children: ReactNode;
}

export function Action({ opens, look, needs = "operator", children }: ActionProps): ReactNode {
  const show = useShow();
  const may = useMay(needs);
  return (
    <button
      type="button"
      className={look}
      disabled={!may}
      title={may ? undefined : `It needs the role ${needs}.`}
      onClick={() => show(opens)}
    >
      {children}
    </button>
  );
}

export function Modal({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const { show } = useContext(StageContext);
  const own = useContext(Shown);
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={() => show((now) => (now === own ? undefined : now))}>
      <h2 id={id}>{title}</h2>
      {children}
      <button type="button" className="icon close" aria-label="Close" onClick={() => dialog.current?.close()}>
        <X />
      </button>
    </dialog>
  );
}

interface DialogProps {
  title: string;
  /** The label of the button that does it. */
  confirm: string;
  /** What is announced afterwards. */
  done: string;
  run: (client: Client, values: Values) => Promise<unknown>;
  isDestructive?: boolean;
  /** False while a preview is missing or out of date. */
  isReady?: boolean;
  /** For a dialog that looks at its fields while they are edited. */
  form?: Form;
  initial?: Values;
  /** It stays in view while the fields scroll. */
  preview?: ReactNode;
  children?: ReactNode;
}

export function Dialog({
  title,
  confirm,
  done,
  run,
  isDestructive,
  isReady = true,
  form,
  initial = {},
  preview,
  children,
}: DialogProps): ReactNode {
  const client = useClient();
  const { announce } = useContext(StageContext);
  const own = useState(initial);
  const [values] = form ?? own;
  const element = useRef<HTMLFormElement>(null);
  const close = (): void => element.current?.closest("dialog")?.close();
  const { mutate, error, isPending } = useMutation({
    mutationFn: async () => run(client, values),
    onSuccess: () => {
      close();
      announce(done);
    },
    onSettled: () => void cache.invalidateQueries(),
  });
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    mutate();
  };
  return (
    <Modal title={title}>
      <form ref={element} onSubmit={submit}>
        <div className="dialog-body">
          <Form value={form ?? own}>{children}</Form>
        </div>
        {preview && (
          <div className="preview pinned" aria-live="polite">
            {preview}
          </div>
        )}
        {error && <Problem error={error} />}
        <footer>
          <button type="button" onClick={close}>
            Close
          </button>
          <button type="submit" className={isDestructive ? "destructive" : "primary"} disabled={isPending || !isReady}>
            {confirm}
          </button>
        </footer>
      </form>
    </Modal>
  );
}
