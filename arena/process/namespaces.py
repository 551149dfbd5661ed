"""The Linux system calls that let a forked process join a sandbox which bubblewrap has built."""

import ctypes
import fcntl
import os
from pathlib import Path

_PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS, _PR_CAPBSET_DROP = 36, 38, 24
_NS_GET_USERNS = 0xB701
_CAPABILITY_VERSION = 0x20080522
_KINDS = ("cgroup", "ipc", "uts", "net", "pid", "mnt")

_libc = ctypes.CDLL(None, use_errno=True)


def adopt_orphans() -> None:
    """Become the parent of any descendant whose own parent ends, so that none leaves the family."""
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)


def join(pid: int) -> None:
    """Enter another process's namespaces, and give up every capability. It raises OSError.

    Only the children that this process forks afterwards are in the namespace of process ids.
    """
    last_capability = int(Path("/proc/sys/kernel/cap_last_cap").read_bytes())
    theirs = {kind: os.open(f"/proc/{pid}/ns/{kind}", os.O_RDONLY) for kind in (*_KINDS, "user")}
    # bubblewrap may end in a second user namespace, inside the one that owns the others.
    owner = fcntl.ioctl(theirs["mnt"], _NS_GET_USERNS)
    is_nested = not os.path.samestat(os.fstat(owner), os.fstat(theirs["user"]))
    shared = os.path.samestat(os.fstat(theirs["cgroup"]), Path("/proc/self/ns/cgroup").stat())
    kinds = [kind for kind in _KINDS if not (kind == "cgroup" and shared)]
    for namespace in (owner, *(theirs[kind] for kind in kinds)):
        _checked(_libc.setns(namespace, 0))
    if is_nested:
        _checked(_libc.setns(theirs["user"], 0))
    for namespace in (owner, *theirs.values()):
        os.close(namespace)
    for capability in range(last_capability + 1):
        _prctl(_PR_CAPBSET_DROP, capability)
    _prctl(_PR_SET_NO_NEW_PRIVS, 1)
    header, no_capabilities = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION), (ctypes.c_uint32 * 6)()
    _checked(_libc.capset(header, no_capabilities))


def _prctl(option: int, value: int) -> None:
    _checked(_libc.prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0))))


def _checked(result: int) -> None:
    if result:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
