using Microsoft.Win32.SafeHandles;

namespace Cairn;

/// <summary>
/// One output for any number of live runs and threads, for <c>cairn import - --out DIR</c>. A thread of its own does the writing.
/// </summary>
public sealed class Recorder : IDisposable
{
    private readonly Queue<(byte[] Bytes, int Lines)> backlog = [];
    private long roomBytes, droppedLines;
    private bool open = true;

    /// <summary>The output is standard output unless one is given.</summary>
    public Recorder(Stream? output = null, long backlogBytes = 16 << 20)
    {
        roomBytes = backlogBytes;
        output ??= OpenStandardOutput();
        new Thread(() => WriteBacklog(output)) { IsBackground = true }.Start();
    }

    public TimeSpan CloseTimeout { get; init; } = TimeSpan.FromSeconds(5);

    public long DroppedLines => Interlocked.Read(ref droppedLines);

    /// <summary>Waits for the backlog, and says on standard error how many lines were dropped.</summary>
    public void Dispose()
    {
        SpinWait.SpinUntil(() => { lock (backlog) return backlog.Count == 0; }, CloseTimeout);
        GiveUp();
        if (DroppedLines > 0) Console.Error.WriteLine($"cairn: the recorder dropped {DroppedLines} lines");
    }

    internal bool Offer(List<string> lines, bool pastLimit = false)
    {
        // The first newline ends any line that the game has left half written.
        var bytes = Wire.ToBytes($"\n{string.Join('\n', lines)}\n");
        lock (backlog)
        {
            if (!open || (bytes.Length > roomBytes && !pastLimit)) return false;
            roomBytes -= bytes.Length;
            backlog.Enqueue((bytes, lines.Count));
            Monitor.Pulse(backlog);
            return true;
        }
    }

    internal void Drop(int lines) => Interlocked.Add(ref droppedLines, lines);

    // The console's stream hides a broken pipe, and a FileStream would keep its own position in a file.
    private static Stream OpenStandardOutput()
    {
        if (OperatingSystem.IsWindows()) return Console.OpenStandardOutput();
        var direct = new FileStream(new SafeFileHandle(1, ownsHandle: false), FileAccess.Write, bufferSize: 0);
        return direct.CanSeek ? Console.OpenStandardOutput() : direct;
    }

    private void GiveUp()
    {
        lock (backlog)
        {
            open = false;
            while (backlog.TryDequeue(out var chunk)) Drop(chunk.Lines);
            Monitor.Pulse(backlog);
        }
    }

    private byte[]? AwaitOldest()
    {
        lock (backlog)
        {
            while (open && backlog.Count == 0) Monitor.Wait(backlog);
            return open ? backlog.Peek().Bytes : null;
        }
    }

    private void WriteBacklog(Stream output)
    {
        try
        {
            while (AwaitOldest() is { } bytes)
            {
                output.Write(bytes);
                output.Flush();
                lock (backlog) roomBytes += backlog.TryDequeue(out _) ? bytes.Length : 0;
            }
        }
        catch (Exception)
        {
            GiveUp();
        }
    }
}
