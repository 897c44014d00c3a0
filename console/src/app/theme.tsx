import { Monitor, Moon, Sun } from "lucide-react";
import { type ReactNode, useState } from "react";

const THEMES = [
  { scheme: "", name: "as the system has it", Icon: Monitor },
  { scheme: "light", name: "light", Icon: Sun },
  { scheme: "dark", name: "dark", Icon: Moon },
] as const;
const KEY = "weirgate-theme";

export function applyTheme(): void {
  document.documentElement.style.colorScheme = localStorage.getItem(KEY) ?? "";
}

export function ThemeButton(): ReactNode {
  const [index, setIndex] = useState(
    Math.max(
      0,
      THEMES.findIndex(({ scheme }) => scheme === localStorage.getItem(KEY)),
    ),
  );
  const { name, Icon } = THEMES[index] ?? THEMES[0];
  const turn = (): void => {
    const next = (index + 1) % THEMES.length;
    localStorage.setItem(KEY, THEMES[next]?.scheme ?? "");
    applyTheme();
    setIndex(next);
  };
  return (
    <button type="button" className="icon" aria-label={`Theme: ${name}`} title={`Theme: ${name}`} onClick={turn}>
      <Icon />
    </button>
  );
}
