"""Watches an unmodified Rocks'n'Diamonds play tapes, and reads its state after every frame.

Needs x86-64 Linux, and a game binary of version 4.4 with its debug symbols, in the folder that
holds its graphics. gdb looks the addresses up once; the game then runs under plain ptrace.
"""
import array
import ctypes
import dataclasses
import os
import pathlib
import re
import signal
import struct
import subprocess
import tempfile
import zlib

SIDE = 128  # The game keeps its field in 128 x 128 arrays, column by column.
STOPS = {"GameActions_RND": "frame", "AutoPlayTapesContinue": "end",
         "StartGameActions": "halt", "RequestQuitGameExt": "halt"}
VARIABLES = ["Tile", "CustomValue", "randtbl_0", "lev_fieldx", "lev_fieldy", "level_nr",
             *(f"stored_player[{player}].{field}" for player in range(4) for field in ("jx", "jy", "active")),
             "game.gems_still_needed", "tape.auto_play_level_solved"]
TRACE_ME, PEEK_USER, POKE_USER, CONTINUE, SINGLE_STEP = 0, 3, 6, 7, 9
INSTRUCTION_POINTER = 16 * 8
TRAP = b"\xcc"
PATIENCE = 60  # The seconds after which a frame counts as hanging.

libc = ctypes.CDLL(None)
libc.ptrace.restype = ctypes.c_long
libc.ptrace.argtypes = [ctypes.c_long] * 4


class ProbeError(Exception):
    """The game cannot be watched."""


@dataclasses.dataclass
class Frame:
    """The state between two frames. The columns are little-endian 16-bit numbers."""
    elements: list
    values: list
    rng: int
    players: list  # The cell of each of the four, or None.
    gems: int

    def digest(self, previous):
        """A CRC-32 that continues the previous frame's."""
        numbers = struct.pack("<Iiii", self.rng, *(self.players[0] or (-1, -1)), self.gems)
        for index, place in enumerate(self.players):
            if index and place:
                numbers += struct.pack("<iii", index, *place)
        return zlib.crc32(b"".join([*self.elements, *self.values, numbers]), previous)


class Game:
    def __init__(self, binary):
        self.binary = pathlib.Path(binary).resolve()
        if not self.binary.is_file():
            raise ProbeError(f"there is no game at {self.binary}")
        commands = [f"break {name}" for name in STOPS] + ["info breakpoints"]
        commands += [f"print/d (long) &{name}" for name in VARIABLES]
        arguments = [word for command in commands for word in ("-ex", command)]
        found = subprocess.run(["gdb", "-q", "-batch", "-nx", *arguments, self.binary], text=True,
                               capture_output=True, env=dict(os.environ, DEBUGINFOD_URLS="")).stdout
        self.stops = {int(address, 16): STOPS[name]
                      for address, name in re.findall(r"(0x[0-9a-f]+) in (\w+)", found) if name in STOPS}
        addresses = re.findall(r"^\$\d+ = (\d+)", found, re.M)
        if len(addresses) != len(VARIABLES) or set(self.stops.values()) != set(STOPS.values()):
            raise ProbeError(f"{self.binary} lacks its debug symbols")
        self.addresses = dict(zip(VARIABLES, map(int, addresses)))
        with tempfile.TemporaryDirectory() as home:
            said = subprocess.run([self.binary, "--version"], cwd=self.binary.parent, text=True,
                                  capture_output=True, env=dict(os.environ, HOME=home)).stdout
        self.version = tuple(map(int, re.search(r"(\d+)\.(\d+)\.(\d+)\.(\d+)", said).groups()))
        if self.version < (4, 4):
            raise ProbeError("games before 4.4 number their elements differently")
        if self.version >= (4, 4, 2) and "DISPLAY" not in os.environ:
            raise ProbeError("game 4.4.2 cannot run without a display; use xvfb-run")

    def play(self, games):
        """Yields (frames, solved) for each (level bytes, tape bytes); solved is None after a crash or hang."""
        done = 0
        while done < len(games):
            before = done
            for result in self.play_set(games[done:done + 999]):
                done += 1
                yield result
            if done == before:
                raise ProbeError("the game ended without playing the tape")

    def play_set(self, games):
        """Plays as many of the games as one run of the program gets through."""
        with tempfile.TemporaryDirectory() as home:
            folder = pathlib.Path(home, "levels/probe")
            (folder / "tapes").mkdir(parents=True)
            (folder / "levelinfo.conf").write_text(f"name: probe\nlevels: {len(games)}\nfirst_level: 1\n")
            for number, (level, tape) in enumerate(games, 1):
                (folder / f"{number:03}.level").write_bytes(level)
                (folder / f"tapes/{number:03}.tape").write_bytes(tape)
            settings = pathlib.Path(home, f".{self.binary.name}")
            settings.mkdir()
            (settings / "serversetup.conf").write_text("use_api_server: false\n")
            environment = dict(os.environ, HOME=home, SDL_AUDIODRIVER="dummy")
            mode = "autowarp"
            if self.version < (4, 4, 2):
                mode, environment["SDL_VIDEODRIVER"] = "autotest", "dummy"
            process = subprocess.Popen(
                [self.binary, "--levels", folder.parent, "-e", f"{mode} probe"], cwd=self.binary.parent,
                env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                preexec_fn=lambda: libc.ptrace(TRACE_ME, 0, 0, 0))
            try:
                yield from Session(self, process.pid).results(len(games))
            finally:
                process.kill()
                process.wait()


class Session:
    """One run of the game, stopped at its breakpoints."""

    def __init__(self, game, pid):
        os.waitpid(pid, 0)
        self.game, self.pid = game, pid
        self.memory = open(f"/proc/{pid}/mem", "r+b", buffering=0)
        mappings = pathlib.Path(f"/proc/{pid}/maps").read_text().splitlines()
        lowest = int(next(line for line in mappings if line.endswith(str(game.binary))).split("-")[0], 16)
        relocatable = os.pread(self.memory.fileno(), 1, lowest + 16) == b"\3"
        self.base = lowest if relocatable else 0
        self.covered = {stop: self.read(stop, 1) for stop in game.stops}
        for stop in game.stops:
            self.write(stop, TRAP)

    def read(self, address, size):
        return os.pread(self.memory.fileno(), size, self.base + address)

    def write(self, address, data):
        os.pwrite(self.memory.fileno(), data, self.base + address)

    def number(self, name):
        return int.from_bytes(self.read(self.game.addresses[name], 4), "little", signed=True)

    def stops(self):
        """Yields what each breakpoint means as it is hit, until the game ends, crashes or hangs."""
        pending = 0
        signal.signal(signal.SIGALRM, lambda *_: os.kill(self.pid, signal.SIGKILL))
        while True:
            libc.ptrace(CONTINUE, self.pid, 0, pending)
            signal.alarm(PATIENCE)
            status = os.waitpid(self.pid, 0)[1]
            signal.alarm(0)
            pending = os.WSTOPSIG(status) if os.WIFSTOPPED(status) else signal.SIGABRT
            if pending in (signal.SIGSEGV, signal.SIGABRT, signal.SIGFPE, signal.SIGBUS):
                return
            if pending == signal.SIGTRAP:
                pending = 0
                stop = libc.ptrace(PEEK_USER, self.pid, INSTRUCTION_POINTER, 0) - 1 - self.base
                yield self.game.stops[stop]
                self.write(stop, self.covered[stop])
                libc.ptrace(POKE_USER, self.pid, INSTRUCTION_POINTER, self.base + stop)
                libc.ptrace(SINGLE_STEP, self.pid, 0, 0)
                os.waitpid(self.pid, 0)
                self.write(stop, TRAP)

    def frame(self):
        width, height = self.number("lev_fieldx"), self.number("lev_fieldy")

        def columns(name):
            data = self.read(self.game.addresses[name], width * SIDE * 2)
            return [data[x * SIDE * 2:(x * SIDE + height) * 2] for x in range(width)]

        words = array.array("I", self.read(self.game.addresses["randtbl_0"] + 4, 31 * 4))
        players = [(self.number(f"{player}.jx"), self.number(f"{player}.jy")) if self.number(f"{player}.active") else None
                   for player in (f"stored_player[{index}]" for index in range(4))]
        return Frame(columns("Tile"), columns("CustomValue"), sum(words) & 0xFFFFFFFF, players,
                     self.number("game.gems_still_needed"))

    def results(self, count):
        frames, number = [], 1
        with self.memory:
            for stop in self.stops():
                if stop == "frame" or frames:
                    if self.number("level_nr") != number:
                        raise ProbeError("the game skipped a level or its tape")
                    frames.append(self.frame())
                if stop != "frame" and frames:
                    yield frames, bool(self.number("tape.auto_play_level_solved"))
                    # After a restart or an endless loop the game no longer follows the tapes.
                    if stop == "halt" or number == count:
                        return
                    frames, number = [], number + 1
        if frames:
            yield frames, None
