// The requests that the engine takes, and its answers. `src/live/mod.rs` is the other side.

/**
 * @typedef {{ name: string, text: string, files: Record<string, string> }} Scenario  Files are in base 64.
 * @typedef {{ name: string, text: string, isBare: boolean }} Opened  A bare game's text only names its file.
 * @typedef {{ name: string, title: string, question: string }} Lesson
 * @typedef {{ title: string, lessons: Lesson[] }} Topic
 * @typedef {{ scenario: Opened, stamp: string | null }} Home  Only a file has a stamp.
 *
 * @typedef {{ from: number, to: number, step: number }} Range
 * @typedef {object} Parameter
 * @property {string} name
 * @property {string} about
 * @property {string} text
 * @property {number | null} value
 * @property {Range | null} range
 * @property {string | null} note
 * @typedef {{ key: string, cells: string[][] }} Matrix
 * @typedef {{ rows: string[], columns: string[] | null, isResizable: boolean, matrices: Matrix[] }} Grid
 * @typedef {{ parameters: Parameter[], unlisted: number, grid: Grid | null, starts: number, files: string[] }} Controls
 *
 * @typedef {"strategies" | "rows" | "columns"} Side
 * @typedef {{ kind: "parameter", name: string, value: string }
 *   | { kind: "cell", matrix: string, row: number, column: number, value: string }
 *   | { kind: "rename", side: Side, index: number, name: string }
 *   | { kind: "add", side: Side }
 *   | { kind: "remove", side: Side, index: number }
 *   | { kind: "start", shares: number[][] }
 *   | { kind: "keep_first_start" }} Edit
 *
 * @typedef {{ shared: number, whole: number }} Widths
 * @typedef {{ name: string, svg: string, alt: string, caption: string, isWide: boolean, takesStarts: boolean }} Figure
 * @typedef {object} Results
 * @property {string} title
 * @property {Record<"lead" | "lesson" | "answer" | "warnings" | "working" | "further", string>} html
 * @property {Figure[]} figures
 * @property {{ run: string, steps: number, isRead: boolean }[]} players  A step that is read has a sentence.
 * @property {Turn | null} game  Its first turn, if it can be played.
 * @property {string[]} files
 * @typedef {[label: string, value: string][]} Rows
 * @typedef {{ rows: Rows, overlay: string, start: number[][] | null }} Reading
 * @typedef {{ time: string, rows: Rows, figures: { figure: number, svg?: string, overlay?: string }[] }} Frame
 *
 * @typedef {{ outcome: "win" | "draw" | "loss", plies: number | null }} Worth  For the player who is to move.
 * @typedef {{ action: string, row: number, column: number, value: Worth, next: number }} Move
 * @typedef {{ rows: string[], value: Worth, moves: Move[], best: Move | null }} Turn  A character is a cell.
 *
 * @typedef {object} Fault
 * @property {string} message
 * @property {string | null} [help]
 * @property {string | null} [place]
 * @property {number | null} [line]  Only if it lies in the scenario's own text.
 * @property {string | null} [control]
 * @typedef {{ task: string, done: number, total: number }} Progress  A total of 0 is unknown.
 * @typedef {{ ok: unknown } | { error: Fault } | { progress: Progress }} Reply
 */

/**
 * Each kind of request, with its fields and its answer.
 * @typedef {object} Exchanges
 * @property {[object, Topic[]]} lessons
 * @property {[{ name: string }, Opened]} lesson
 * @property {[object, Home | null]} home
 * @property {[{ name: string, bytes: string }, Opened]} open
 * @property {[
 *   { text: string, edit: Edit | null, ranges: Record<string, Range> },
 *   { text: string, controls: Controls | null, notes: string[] },
 * ]} edit
 * @property {[{ id: string, scenario: Scenario, widths: Widths }, Results]} run
 * @property {[{ id: string, figure: number, at: [number, number] }, Reading | null]} read
 * @property {[{ id: string, player: number, step: number }, Frame]} frame
 * @property {[{ id: string, position: number }, Turn]} turn
 * @property {[{ id: string, name: string }, string]} file
 */

/**
 * @typedef {{ signal?: AbortSignal, onProgress?: (progress: Progress) => void }} Options
 * @typedef {{ post: (request: string) => void, close: () => void }} Line
 * @typedef {(onMessage: (reply: string) => void, onLost: (cause: Error) => void) => Promise<Line>} Connect
 */

export {};
