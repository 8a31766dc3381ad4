namespace Cairn;

/// <summary>
/// One output for any number of live runs and threads, for <c>cairn import - --out DIR</c>.
/// The caller writes what there is room for. A thread writes the rest, and an exit waits for it.
/// </summary>
public sealed class Recorder : IDisposable
{
    /// <summary>Linux keeps a write of this size whole in a pipe.</summary>
    internal const int MostBytes = 4096;

    private readonly IOutput output;
    private readonly long limitBytes;
    private readonly Queue<Piece> backlog = [];
    private long offeredBytes, writtenBytes, droppedLines, toldLines;
    private bool open = true;
    private volatile bool exiting;

    /// <summary>The output is standard output unless one is given.</summary>
    public Recorder(Stream? output = null, long backlogBytes = 16 << 20)
    {
        this.output = output is null && Environment.OSVersion.Platform != PlatformID.Win32NT ? new StandardOutput() : new StreamOutput(output ?? Console.OpenStandardOutput());
        limitBytes = backlogBytes;
        AppDomain.CurrentDomain.ProcessExit += AtExit;
        AppDomain.CurrentDomain.UnhandledException += AtExit;
        new Thread(Drain) { IsBackground = true, Name = "cairn recorder" }.Start();
    }

    /// <summary>How long an exit, or Dispose, waits for a reader that takes nothing.</summary>
    public TimeSpan CloseTimeout { get; init; } = TimeSpan.FromSeconds(5);

    public long DroppedLines => Interlocked.Read(ref droppedLines);

    /// <summary>Waits for the backlog, and says on standard error how many lines were dropped. An exit does this too.</summary>
    public void Dispose()
    {
        AwaitBacklog();
        GiveUp();
        TellOfDrops();
        AppDomain.CurrentDomain.ProcessExit -= AtExit;
        AppDomain.CurrentDomain.UnhandledException -= AtExit;
    }

    /// <summary>Takes all of the lines, each as its parts, or none.</summary>
    internal bool Offer(IEnumerable<IEnumerable<byte[]>> lines, bool pastLimit)
    {
        var pieces = Piece.Gather(lines);
        var size = pieces.Sum(piece => piece.Unwritten.Count);
        lock (backlog)
        {
            var hadRoom = backlog.Count == 0;
            if (!open || (!hadRoom && !pastLimit && offeredBytes - writtenBytes + size > limitBytes)) return false;
            pieces.ForEach(backlog.Enqueue);
            offeredBytes += size;
            while (hadRoom && backlog.TryPeek(out var piece) && Write(piece, mayWait: false)) { }
            if (backlog.Count > 0) Monitor.PulseAll(backlog);
        }
        if (exiting) AtExit(this, EventArgs.Empty);
        return true;
    }

    internal void Drop(int lines)
    {
        Interlocked.Add(ref droppedLines, lines);
        if (exiting) TellOfDrops();
    }

    // The recorder stays open, since the game's own exit handlers may yet stop runs.
    private void AtExit(object? sender, EventArgs cause)
    {
        exiting = true;
        AwaitBacklog();
        TellOfDrops();
    }

    private void AwaitBacklog()
    {
        lock (backlog)
        {
            for (var end = offeredBytes; open && writtenBytes < end;)
            {
                if (!Monitor.Wait(backlog, CloseTimeout)) GiveUp();
            }
        }
    }

    private void TellOfDrops()
    {
        var dropped = DroppedLines;
        var untold = dropped - Interlocked.Exchange(ref toldLines, dropped);
        // Standard error may be the very pipe that has stalled.
        if (untold > 0) Task.Run(() => Console.Error.WriteLine($"cairn: the recorder dropped {untold} lines")).Wait(CloseTimeout);
    }

    private void GiveUp()
    {
        lock (backlog)
        {
            open = false;
            while (backlog.TryDequeue(out var piece)) Interlocked.Add(ref droppedLines, piece.Lines);
            Monitor.PulseAll(backlog);
        }
    }

    private void Drain()
    {
        while (AwaitOldest() is { } piece)
        {
            Write(piece, mayWait: true);
            lock (backlog) Monitor.PulseAll(backlog);
        }
    }

    private Piece? AwaitOldest()
    {
        lock (backlog)
        {
            while (open && backlog.Count == 0) Monitor.Wait(backlog);
            return open ? backlog.Peek() : null;
        }
    }

    private bool Write(Piece oldest, bool mayWait)
    {
        try
        {
            var written = output.Write(oldest.Unwritten, mayWait);
            lock (backlog)
            {
                writtenBytes += written;
                oldest.Unwritten = oldest.Unwritten[written..];
                return oldest.Unwritten.Count == 0 && backlog.TryDequeue(out _);
            }
        }
        catch (Exception)
        {
            GiveUp();
            return false;
        }
    }

    /// <summary>One write. Its first newline ends any line that the game has left half written.</summary>
    private sealed record Piece(int Lines)
    {
        public ArraySegment<byte> Unwritten { get; set; }

        public static List<Piece> Gather(IEnumerable<IEnumerable<byte[]>> lines)
        {
            List<Piece> pieces = [];
            List<byte> text = [(byte)'\n'];
            var ended = 0;
            foreach (var parts in lines)
            {
                foreach (var part in parts)
                {
                    if (text.Count + part.Length > MostBytes) Cut();
                    text.AddRange(part);
                }
                ended++;
            }
            if (ended > 0) Cut();
            return pieces;

            void Cut()
            {
                pieces.Add(new(ended) { Unwritten = text.ToArray() });
                (text, ended) = ([(byte)'\n'], 0);
            }
        }
    }
}
