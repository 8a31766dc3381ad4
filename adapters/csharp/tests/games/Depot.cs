using System.Diagnostics.CodeAnalysis;
using Cairn;

namespace TestGames;

public interface IStore : IDisposable
{
    int Writes { get; }

    void Write(string line);

    Task WriteAsync(string line);

    ValueTask<int> CountAsync();

    ITransaction Begin();

    void Commit(ITransaction transaction);
}

public interface ITransaction : IDisposable
{
    void Write(string line);
}

/// <summary>Lines in a file, where a transaction has the whole store to itself, as in a database.</summary>
internal sealed class Store(string folder) : IStore
{
    private readonly string file = Path.Combine(folder, "lines");
    private volatile bool isTaken, isAwaited;

    public int Writes => Lines.Length;

    public bool IsBlocked => isTaken && isAwaited;

    public string[] Lines => File.Exists(file) ? File.ReadAllLines(file) : [];

    public void Write(string line) => File.AppendAllLines(file, [line]);

    public async Task WriteAsync(string line)
    {
        await Task.Delay(2).ConfigureAwait(false);
        Write(line);
    }

    public ValueTask<int> CountAsync() => new(Writes);

    public ITransaction Begin()
    {
        for (isAwaited = isTaken; isTaken;) Thread.Sleep(1);
        (isAwaited, isTaken) = (false, true);
        return new Transaction(this);
    }

    public void Commit(ITransaction transaction) => ((Transaction)transaction).Pending.ForEach(Write);

    public void Dispose() => Depot.Closed.Add("store");

    private sealed class Transaction(Store store) : ITransaction
    {
        public List<string> Pending { get; } = [];

        public void Write(string line) => Pending.Add(line);

        public void Dispose()
        {
            Depot.Closed.Add("transaction");
            store.isTaken = false;
        }
    }
}

/// <summary>Each verb writes its player's number twice, in some way that real handlers do.</summary>
[SuppressMessage("Design", "CA1001", Justification = "The library closes what is wrapped.")]
internal sealed class Depot
{
    // These outlast a restart, as a game's static locks do.
    private static readonly object Gate = new();
    private static readonly SemaphoreSlim AsyncGate = new(1);

    private readonly Store disk;
    private readonly IStore store;
    private readonly Fallible edge = new(() => new TimeoutException());

    private Depot(Start start)
    {
        disk = new(start.Folder);
        store = Fallible.Wrap<IStore>(disk, isBlocked: start.Setup!.ContainsKey("mute") ? null : () => disk.IsBlocked);
        if (start.Restarts > 0) start.Tick.Enter(made: [new("stock", start.Restarts)], source: "shop");
    }

    public static List<string> Closed { get; } = [];

    public static Game<Depot> Game()
    {
        var game = new Game<Depot>("depot", start => new(start))
        {
            Holdings = depot => new() { ["file"] = [new("line", depot.store.CountAsync().AsTask().Result)] },
            Observe = (depot, _) => new { Lines = string.Concat(depot.disk.Lines), Closed = string.Join(" ", Closed) },
            EndOfTick = (depot, _) => depot.edge.Call(() => { }),
            Close = _ => Closed.Add("game"),
            Ledger = true,
            Restart = true,
            DurableHolders = ["fi*"],
            Atomic = ["transact"],
        };
        game.Verb("plain", (Depot depot, Tick tick, int player) => depot.Twice(tick, player));
        game.Verb("async", (Depot depot, Tick _, int player) => depot.TwiceAsync(player, onContext: true));
        game.Verb("lock", (Depot depot, Tick tick, int player) =>
        {
            lock (Gate) depot.Twice(tick, player);
        });
        game.Verb("semaphore", (Depot depot, Tick _, int player) => InTurn(() => depot.TwiceAsync(player, onContext: true), onContext: true));
        game.Verb("pooled", (Depot depot, Tick _, int player) => InTurn(() => depot.TwiceAsync(player, onContext: false), onContext: false));
        game.Verb("task", (Depot depot, Tick tick, int player) => InTurn(() => Task.Run(() => depot.Twice(tick, player)), onContext: true));
        game.Verb("transact", (Depot depot, Tick _, int player) => depot.Transact(player));
        game.Verb("call", (Depot depot, Tick _, int player) => depot.ByCalls(player));
        game.Verb("stubborn", (Depot depot, Tick _, int player) => depot.Stubbornly(player));
        game.Verb("thread", (Depot _, Tick tick, int _) => tick.Emit(Thread.CurrentThread.Name == "cairn action" ? "own" : "main"));
        return game;
    }

    private static async Task InTurn(Func<Task> work, bool onContext)
    {
        await AsyncGate.WaitAsync().ConfigureAwait(onContext);
        try
        {
            await work().ConfigureAwait(onContext);
        }
        finally
        {
            AsyncGate.Release();
        }
    }

    private void Twice(Tick tick, int player)
    {
        tick.Spent(new Goods("ink"));
        store.Write($"{player}"); // the first write
        store.Write($"{player}"); // the second write
        tick.Made(new Goods("line", 2));
    }

    private async Task TwiceAsync(int player, bool onContext)
    {
        await store.WriteAsync($"{player}").ConfigureAwait(onContext); // the first async write
        await store.WriteAsync($"{player}").ConfigureAwait(onContext); // the second async write
    }

    private void Transact(int player)
    {
        using var transaction = store.Begin();
        transaction.Write($"{player}");
        transaction.Write($"{player}");
        store.Commit(transaction);
    }

    private async Task ByCalls(int player)
    {
        try
        {
            edge.Call(() => disk.Write($"{player}")); // the first call
            await edge.Call(() => disk.WriteAsync($"{player}")); // the second call
        }
        catch (TimeoutException error)
        {
            throw new InvalidOperationException("the depot is closed", error);
        }
    }

    private void Stubbornly(int player)
    {
        try
        {
            store.Write($"{player}");
        }
        catch (Exception)
        {
            store.Write("c");
        }
        finally
        {
            store.Write("f");
        }
    }
}
