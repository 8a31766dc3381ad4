namespace Cairn;

/// <summary>What the library holds for a game from one start to the next.</summary>
internal sealed class Life
{
    private readonly Clock? clock;
    private readonly Dictionary<object, long> wrapped = new(Identity.Comparer);
    private RunRandom? random;
    private long everWrapped;

    /// <param name="ticks">Those of the run's earlier lives.</param>
    public Life(TimeSpan? tickLength, Folder folder, bool isServed, int restarts = 0, long ticks = 0)
    {
        (Folder, IsServed, Restarts) = (folder, isServed, restarts);
        clock = tickLength is { } length ? new(length, ticks) : null;
        Scheduler = new(clock, isServed);
        FirstTick = new(this);
    }

    /// <summary>The one that cairn plays now. A live server has none.</summary>
    public static Life? Served { get; set; }

    public bool IsServed { get; }

    public int Restarts { get; }

    public Folder Folder { get; }

    public Report Report { get; } = new();

    public Tick FirstTick { get; }

    public Scheduler Scheduler { get; }

    /// <summary>Whether an action may outlast its tick. If not, it needs no scheduler.</summary>
    public bool IsScheduled => clock is not null || MeetsFaults;

    public bool MeetsFaults => IsServed && Fallible.IsInUse;

    public Clock Clock => clock ?? throw new InvalidOperationException("give the game a TickLength, which makes its clock");

    /// <summary>What is saved beside the state.</summary>
    public IEnumerable<(string Mark, object Value)> Saved
    {
        get
        {
            if (clock is not null) yield return (Mark.Clock, clock);
            if (random is not null) yield return (Mark.Random, random);
        }
    }

    public string? Unsaved =>
        MeetsFaults ? "state: part of it is in a fallible store" :
        Folder.IsUsed ? "state: part of it is in start.Folder" :
        Scheduler.IsBusy ? "state: a rule has not come to its end" : null;

    /// <summary>Made at its first use, so that only a game that draws from it has it in its saves.</summary>
    public Random Random(ulong seed) => random ??= new(seed, Restarts);

    public string WithoutFolder(string text) => Folder.IsUsed ? text.Replace(Folder.Path, "$folder", StringComparison.Ordinal) : text;

    public bool IsWrapped(object value)
    {
        if (!MeetsFaults) return false;
        lock (wrapped) return wrapped.ContainsKey(value);
    }

    public void NoteWrapped(object store)
    {
        lock (wrapped) wrapped.TryAdd(store, everWrapped++);
    }

    public void NoteClosed(object store)
    {
        lock (wrapped) wrapped.Remove(store);
    }

    public void End() => Scheduler.End(CloseWrapped);

    private void CloseWrapped()
    {
        if (everWrapped == 0) return;
        List<object> open;
        lock (wrapped) open = [.. wrapped.OrderByDescending(each => each.Value).Select(each => each.Key)];
        foreach (var store in open)
        {
            try
            {
                if (store is IDisposable plain) plain.Dispose();
                else (store as IAsyncDisposable)?.DisposeAsync().AsTask().Wait();
            }
            catch (Exception error)
            {
                // It was cut off in the middle of its work, which is no fault of the game's.
                Console.Error.WriteLine($"cairn: a {store.GetType().Name} did not close: {error.Message}");
            }
        }
    }
}

/// <summary>A run's folder: cairn's own, or else a temporary one that is made when the game first asks for it.</summary>
internal sealed class Folder(string? given)
{
    private readonly Lazy<string> path = new(() =>
        given ?? Directory.CreateDirectory(System.IO.Path.Combine(System.IO.Path.GetTempPath(), $"cairn-{Guid.NewGuid():N}")).FullName);

    public string Path => path.Value;

    public bool IsUsed => path.IsValueCreated;

    public void Remove()
    {
        try
        {
            if (given is null && IsUsed && Directory.Exists(Path)) Directory.Delete(Path, recursive: true);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            Console.Error.WriteLine($"cairn: {Path} was not removed: {error.Message}");
        }
    }
}
