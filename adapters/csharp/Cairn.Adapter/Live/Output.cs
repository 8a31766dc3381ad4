using System.Runtime.InteropServices;

namespace Cairn;

/// <summary>Where a recorder writes.</summary>
internal interface IOutput
{
    /// <summary>Returns how many of the bytes it took, which is at least one if it may wait.</summary>
    int Write(ArraySegment<byte> bytes, bool mayWait);
}

/// <summary>A stream cannot say whether it has room, so only a file is written without waiting.</summary>
internal sealed class StreamOutput(Stream stream) : IOutput
{
    public int Write(ArraySegment<byte> bytes, bool mayWait)
    {
        if (!mayWait && !stream.CanSeek) return 0;
        stream.Write(bytes);
        stream.Flush();
        return bytes.Count;
    }
}

/// <summary>Writes to standard output on Unix without waiting, and without changing flags that the game shares.</summary>
internal sealed class StandardOutput : IOutput
{
    private const int Shared = 1, FromCurrent = 1, Interrupted = 4, WouldBlock = 11;
    private const int WriteOnly = 0x1, NoTerminal = 0x100, NonBlocking = 0x800, CloseOnExec = 0x80000;
    private const short Writable = 0x4;

    // After a mere poll, another writer could take the room in a pipe and leave this one waiting.
    private static readonly int Own = Platform.IsLinux && Seek(Shared, 0, FromCurrent) < 0
        ? Open(Wire.ToBytes("/proc/self/fd/1\0"), WriteOnly | NoTerminal | NonBlocking | CloseOnExec)
        : -1;

    public int Write(ArraySegment<byte> bytes, bool mayWait)
    {
        do
        {
            var asked = new Polled(Shared, Writable, 0);
            if ((mayWait || Own < 0) && Poll(ref asked, 1, mayWait ? -1 : 0) <= 0) continue;
            var written = (int)Write(Own < 0 ? Shared : Own, ref bytes.Array![bytes.Offset], bytes.Count);
            if (written > 0) return written;
            if (Marshal.GetLastWin32Error() is not (Interrupted or WouldBlock) and var error) throw new IOException($"a write failed with error {error}");
        }
        while (mayWait);
        return 0;
    }

    [DllImport("libc", EntryPoint = "open")]
    private static extern int Open(byte[] path, int flags);

    [DllImport("libc", EntryPoint = "lseek")]
    private static extern nint Seek(int descriptor, nint offset, int whence);

    [DllImport("libc", EntryPoint = "poll")]
    private static extern int Poll(ref Polled asked, nuint count, int waitMilliseconds);

    [DllImport("libc", EntryPoint = "write", SetLastError = true)]
    private static extern nint Write(int descriptor, ref byte first, nint count);

    private record struct Polled(int Descriptor, short Events, short Seen);
}
