#!/usr/bin/env python3
"""CPU time of Retrace against DOSBox on every .asm workload in a folder. See README.md."""

import argparse
import os
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXIT_AT_ONCE = bytes.fromhex("b8004ccd21")  # mov ax, 4C00h; int 21h
CHECK_FRAMES = 2000  # More than any workload takes; `check` stops when its guest ends.
CONFIG = """
[sdl]
output=surface
priority=normal,normal
waitonerror=false
[dosbox]
machine=vgaonly
[render]
frameskip=0
aspect=false
scaler=none
[cpu]
core={core}
cycles=fixed 24000
[mixer]
nosound=true
rate=8000
[midi]
mpu401=none
mididevice=none
[sblaster]
sbtype=none
oplmode=none
[speaker]
pcspeaker=false
tandy=off
disney=false
[joystick]
joysticktype=none
[autoexec]
mount c .
c:
WORK.COM > OUT.TXT
exit
"""


def timed(command: list[str], folder: Path, env: dict[str, str], worst_status: int = 0) -> tuple[float, str, str]:
    """Run a command to its end; return its user+sys milliseconds, stdout and stderr."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        command, cwd=folder, env=os.environ | env, stdin=subprocess.DEVNULL,
        capture_output=True, encoding="latin-1", timeout=60, check=False,
    )  # fmt: skip
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if not 0 <= done.returncode <= worst_status:
        sys.exit(f"{' '.join(command)}: exit status {done.returncode}\n{done.stderr}")
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return 1000 * seconds, done.stdout, done.stderr


def dosbox(folder: Path, core: str) -> tuple[float, str, int]:
    """Run WORK.COM; return CPU milliseconds, its output, and how many changed frames were shown."""
    (folder / "dosbox.conf").write_text(CONFIG.format(core=core))
    (folder / "OUT.TXT").unlink(missing_ok=True)
    env = {
        "SDL_VIDEODRIVER": "dummy",
        "SDL_AUDIODRIVER": "dummy",
        "HOME": str(folder),
        "LD_PRELOAD": str(folder / "unthrottle.so"),
    }
    ms, _, log = timed(["dosbox", "-conf", "dosbox.conf"], folder, env)
    frames = re.search(r"frames=(\d+)", log)
    if not frames:
        sys.exit(f"unthrottle.so was not loaded into DOSBox\n{log}")
    return ms, (folder / "OUT.TXT").read_text().strip(), int(frames[1])


def compare(sources: list[Path], retrace: Path | None, rounds: int, check: bool, folder: Path) -> bool:
    """Print the table; return whether every checksum agreed."""
    timed(["cc", "-O2", "-shared", "-fPIC", "-o", "unthrottle.so", str(HERE / "unthrottle.c")], folder, {})
    (folder / "WORK.COM").write_bytes(EXIT_AT_ONCE)
    start_up, _, start_frames = min(dosbox(folder, "normal") for _ in range(5))
    heading = f"{'workload':10} {'checksum':8} {'shown':>5} {'core':7} {'DOSBox ms':>9}"
    heading += f" {'Retrace ms':>10} {'ratio':>7}" if retrace else ""
    print(heading + (f" {'check ms':>8} {'ratio':>7}" if check else ""))

    ratios: dict[str, float] = {}
    agreed = True
    for source in sources:
        timed(["nasm", "-I", f"{source.parent}/", "-o", "WORK.COM", str(source)], folder, {})
        best = {"normal": float("inf"), "dynamic": float("inf")}
        ours = checking = float("inf")
        sums: dict[str, str] = {}  # each output seen, and who printed it first
        for _ in range(rounds):
            # A core well behind the other is not run again.
            for core in [c for c in best if best[c] <= 1.25 * min(best.values())]:
                ms, output, frames = dosbox(folder, core)
                best[core] = min(best[core], ms - start_up)
                sums.setdefault(output, f"DOSBox {core}")
            if retrace:
                ms, output, _ = timed([str(retrace), "run", "--headless", "--machine", "486", "WORK.COM"], folder, {})
                ours = min(ours, ms)
                sums.setdefault(output.strip(), "Retrace")
            if check:
                command = [str(retrace), "check", "--machine", "486", "--frames", str(CHECK_FRAMES), "WORK.COM"]
                checking = min(checking, timed(command, folder, {}, worst_status=1)[0])

        theirs, core = min((ms, core) for core, ms in best.items())
        checksum = next(iter(sums))
        row = f"{source.stem:10} {checksum:8} {frames - start_frames:5} {core:7} {theirs:9.0f}"
        if len(sums) > 1 or not re.fullmatch("[0-9A-F]{8}", checksum):
            agreed = False
            row += "  BAD CHECKSUM: " + ", ".join(f"{who} {text[:20]!r}" for text, who in sums.items())
        elif retrace:
            ratios[source.stem] = theirs / ours
            row += f" {ours:10.1f} {theirs / ours:6.2f}x"
            row += f" {checking:8.1f} {theirs / checking:6.2f}x" if check else ""
        print(row, flush=True)

    if agreed and ratios:
        worst = min(ratios, key=lambda name: ratios[name])
        print(f"geometric mean {statistics.geometric_mean(ratios.values()):.2f}x, worst {ratios[worst]:.2f}x ({worst})")
    return agreed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("retrace", nargs="?", type=Path, help="a release binary; without it, DOSBox alone")
    parser.add_argument("dir", nargs="?", type=Path, default=HERE, help="the workloads (default: beside this file)")
    parser.add_argument("--only", metavar="NAME", help="run one workload")
    parser.add_argument("--rounds", type=int, default=3, help="the least time of this many runs counts (default: 3)")
    parser.add_argument("--check", action="store_true", help="also time `retrace check`")
    args = parser.parse_args()
    if args.retrace and args.retrace.is_dir():  # a folder alone
        args.retrace, args.dir = None, args.retrace
    retrace = args.retrace and args.retrace.resolve()
    for tool in ["dosbox", "nasm", "cc"] + ([retrace] if retrace else []):
        if not shutil.which(tool):
            parser.error(f"cannot run {tool}")
    sources = sorted(args.dir.resolve().glob(f"{args.only or '*'}.asm"))
    if not sources or args.rounds < 1:
        parser.error("nothing to run")
    with tempfile.TemporaryDirectory() as folder:
        try:
            return 0 if compare(sources, retrace, args.rounds, args.check and bool(retrace), Path(folder)) else 1
        except subprocess.TimeoutExpired as error:
            sys.exit(str(error))


if __name__ == "__main__":
    sys.exit(main())
