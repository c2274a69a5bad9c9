"""Usage: constants_test.py CONVERTER... -- COMPILER...

Converts every constant of x86-64's kernel headers as the host's translator would, and compares the result with the
headers of the host's compiler. CONVERTER runs `kernel_abi_checks --convert`.
"""

import re
import subprocess
import sys

TERMINAL = ["linux/serial.h", "asm/termbits.h", "asm/termios.h", "asm/ioctls.h"]
DEVICES = ["asm/sockios.h", "linux/sockios.h", "linux/fs.h", "linux/if.h", "linux/if_tun.h", "linux/kd.h", "linux/vt.h",
           "linux/loop.h", "linux/random.h", "linux/fb.h", "linux/hdreg.h"]
# For each kind of constant, its headers and the names that it has there.
FAMILIES = {
    "Error": (["asm/errno.h"], r"E(?!DEADLOCK)[A-Z0-9]+"),
    "Signal": (["linux/signal.h"], r"SIG(?!STKSZ|RTM|UNUSED)[A-Z0-9]+"),
    "SignalCode": (["linux/signal.h"], r"SI_(?!MAX|PAD)[A-Z]+"),
    "ActionFlags": (["linux/signal.h"], r"SA_[A-Z]+"),
    "MaskChange": (["linux/signal.h"], r"SIG_(BLOCK|UNBLOCK|SETMASK)"),
    "OpenFlags": (["linux/fcntl.h"], r"(__)?O_[A-Z]+|FASYNC"),
    "FileCommand": (["linux/fcntl.h"], r"F_(DUP|GET|SET|OFD|ADD|NOTIFY)\w*"),
    "Protection": (["linux/mman.h"], r"PROT_[A-Z]+"),
    "MapFlags": (["linux/mman.h"], r"MAP_(?!HUGE_|TYPE|SYNC)\w+"),
    "Resource": (["asm/resource.h"], r"RLIMIT_[A-Z]+"),
    "SocketLevel": (["asm/socket.h"], r"SOL_SOCKET"),
    "SocketOption": (["asm/socket.h"], r"SO_(?!(RCV|SND)TIMEO$|TIMESTAMP(NS|ING)?$)\w+"),
    "SocketType": (["sys/socket.h"], r"SOCK_(STREAM|DGRAM|RAW|SEQPACKET|NONBLOCK|CLOEXEC)"),
    "PollEvents": (["asm/poll.h"], r"POLL(IN|PRI|OUT|ERR|HUP|NVAL|(RD|WR)(NORM|BAND)|MSG|RDHUP)"),
    "LocalModes": (TERMINAL, r"ISIG|ICANON|XCASE|ECHO\w*|NOFLSH|TOSTOP|FLUSHO|PENDIN|IEXTEN|EXTPROC"),
    "ModemFlags": (TERMINAL, r"TIOCM_\w+"),
    "IoRequest": (["sys/socket.h", *TERMINAL, *DEVICES],
                  r"TC(GET|SET|SBRK|XONC|FLSH)\w*|TIOC(?!M_|PKT_|SER_)\w+|FIO[A-Z]+|SIOC(?!GSTAMP(NS)?(_NEW)?$)\w+|"
                  r"BLK(ROGET|GETSIZE64|SSZGET|DISCARD)|FIBMAP|FICLONE|FS_IOC_[GS]ETFLAGS|TUN[GS]ETIFF|KDGETMODE|"
                  r"VT_ACTIVATE|LOOP_SET_FD|RNDGETENTCNT|FBIOGET_VSCREENINFO|HDIO_GETGEO"),
}


def values(compiler, family):
    """Reads them from the assembly that the compiler writes, so that it need not be for this machine."""
    headers, pattern = family

    def compile_with(text, *options):
        source = "".join(f"#include <{header}>\n" for header in headers) + text
        return subprocess.check_output([*compiler, *options, "-xc", "-", "-o-"], input=source, text=True)

    names = re.findall(rf"^#define (?=(\w+) )(?:{pattern.replace('$', ' ')}) ", compile_with("", "-E", "-dM"), re.M)
    names = sorted({name if isinstance(name, str) else name[0] for name in names})
    uses = "".join(f'asm("# value {name} %0" : : "i"((long)(unsigned)({name}) >> 16));'
                   f'asm("# value {name} %0" : : "i"((long)({name}) & 0xffff));' for name in names)
    assembly = compile_with(f"void f(void) {{{uses}}}", "-S")
    halves = [int(half) for half in re.findall(r"# value \w+ [$#]?(\d+)", assembly)]
    return {name: halves[2 * i] << 16 | halves[2 * i + 1] for i, name in enumerate(names)}


def main():
    separator = sys.argv.index("--")
    converter, compiler = sys.argv[1:separator], sys.argv[separator + 1:]
    rows = []
    for kind, family in FAMILIES.items():
        generic, own = values(["gcc"], family), values(compiler, family)
        shared = sorted(generic.keys() & own.keys())
        assert shared, f"no constant of the kind {kind} was found"
        rows += [(kind, name, generic[name], own[name]) for name in shared]
    questions = "".join(f"{kind} {generic}\n" for kind, _, generic, _ in rows)
    answers = subprocess.check_output([*converter, "--convert"], input=questions, text=True).split()
    wrong = [f"{name} is {own:#x}, not {int(answer):#x}"
             for (_, name, _, own), answer in zip(rows, answers, strict=True) if own != int(answer)]
    print(f"{len(rows)} constants, of which {sum(generic != own for _, _, generic, own in rows)} differ")
    sys.exit("\n".join(wrong) or None)


if __name__ == "__main__":
    main()
