"""Games on graphs: a large arena, and Connect Four."""

from collections import deque
from pathlib import Path
from typing import Any

import numpy as np
from contest import Contest, Peer, compiled
from harness import Tables, stopwatch


def random_arena(size: int) -> Tables:
    """Four moves from each position to the other player's. A third of the positions are the target.

    The first eighth has no target and no move out of it, so player 1 wins there and in some other places.
    """
    generator, haven = np.random.default_rng(1), size // 8
    with open("arena.pg", "w") as file:
        for first in range(0, size, 100_000):
            for v, draws in enumerate(generator.random((100_000, 4)).tolist(), first):
                pairs = (haven if v < haven else size) // 2
                successors = ",".join(str(2 * int(draw * pairs) + 1 - v % 2) for draw in draws)
                file.write(f"{v} {2 if v >= haven and v % 16 < 6 else 1} {v % 2} {successors};\n")
    return {"arena": {"file": "arena.pg", "target_priority": 2}}


def _attractor_size(size: int) -> int:
    senders: list[list[int]] = [[] for _ in range(size)]
    missing = []
    for v, line in enumerate(Path("arena.pg").read_text().splitlines()):
        _, priority, owner, moves = line.rstrip(";").split()
        for successor in moves.split(","):
            senders[int(successor)].append(v)
        missing.append(0 if priority == "2" else 1 if owner == "0" else moves.count(",") + 1)
    queue, count = deque(v for v in range(size) if missing[v] == 0), 0
    while queue:
        count += 1
        for sender in senders[queue.popleft()]:
            missing[sender] -= 1
            if missing[sender] == 0:
                queue.append(sender)
    return count


def _attractor_loop(text: Any) -> int:
    """The same for numba. It trusts the file to have its vertices in order, and checks nothing."""
    lines, commas = 0, 0
    for byte in text:
        lines += byte == ord(";")
        commas += byte == ord(",")
    missing, ends = np.zeros(lines, np.int32), np.zeros(lines + 1, np.int32)
    moves, places = np.empty(lines + commas, np.int32), np.zeros(lines + 1, np.int32)
    heading, v, column, number, count = np.zeros(3, np.int32), 0, 0, 0, 0
    for byte in text:
        if ord("0") <= byte <= ord("9"):
            number = 10 * number + byte - ord("0")
            continue
        if byte == ord("\n"):
            missing[v] = 0 if heading[1] == 2 else 1 if heading[2] == 0 else count - ends[v]
            ends[v + 1], v, column = count, v + 1, -1
        elif column < 3:
            heading[column] = number
        else:
            moves[count] = number
            count += 1
        number, column = 0, column + 1
    for to in moves:
        places[to] += 1
    for v in range(lines):
        places[v + 1] += places[v]
    senders, queue, found = np.empty_like(moves), np.empty(lines, np.int32), 0
    for v in range(lines):
        for k in range(ends[v], ends[v + 1]):
            places[moves[k]] -= 1
            senders[places[moves[k]]] = v
        queue[found] = v
        found += missing[v] == 0
    done = 0
    while done < found:
        for k in range(places[queue[done]], places[queue[done] + 1]):
            missing[senders[k]] -= 1
            if missing[senders[k]] == 0:
                queue[found] = senders[k]
                found += 1
        done += 1
    return found


def attractor() -> Contest:
    import numba

    count, loop = 1_000_000, numba.njit(_attractor_loop)
    tables = random_arena(count)

    def peer(name: str, seconds: float, size: int) -> Peer:
        return Peer(
            name, seconds, lambda report: count / 2 < report["arena"]["attractor_size"] == size < count
        )

    return Contest(
        "reading and solving an arena of 1e6 positions",
        tables,
        peer("plain Python", *stopwatch(lambda: _attractor_size(count))),
        peer("a numba loop", *compiled(lambda: loop(np.fromfile("arena.pg", np.uint8)))),
    )


def connect_four() -> Contest:
    from bitbully import bitbully_core

    generator = np.random.default_rng(1)
    boards: dict[str, Any] = {}
    while len(boards) < 30:
        board, columns = bitbully_core.BoardCore(), generator.integers(7, size=10).tolist()
        if all(board.play(column) and not board.canWin() for column in columns):
            boards["".join(str(column + 1) for column in columns)] = board
    solver = bitbully_core.BitBullyCore()
    seconds, scores = stopwatch(lambda: [solver.mtdf(board, 0) for board in boards.values()])

    def agrees(report: Any) -> bool:
        return [result["score"] for result in report["board"]["results"]] == scores

    tables = {"board": {"game": "connect-four", "positions": list(boards)}}
    return Contest(
        "30 Connect Four scores after 10 moves", tables, None, Peer("BitBully, no book", seconds, agrees)
    )


CONTESTS = [attractor, connect_four]
