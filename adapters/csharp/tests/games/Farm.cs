using System.Diagnostics.CodeAnalysis;
using Cairn;

namespace TestGames;

/// <summary>A game of sleeps and timers, with ticks of a second.</summary>
[SuppressMessage("Design", "CA1001", Justification = "A semaphore holds nothing to dispose unless its wait handle is used.")]
internal sealed class Farm(Start start)
{
    private readonly Clock clock = start.Clock;
    private readonly Random random = start.Random;
    private readonly SemaphoreSlim plough = new(1);
    private IDisposable? bell;
    private long wheat;

    public static Game<Farm> Game()
    {
        var game = new Game<Farm>("farm", start => new(start))
        {
            TickLength = TimeSpan.FromSeconds(1),
            Holdings = farm => new() { ["barn"] = [new("wheat", farm.wheat)] },
            Ledger = true,
        };
        game.Verb("look", (Farm farm, Tick tick, int _) => farm.Tell(tick, "looked"));
        game.Verb("roll", (Farm farm, Tick tick, int _) => tick.Emit("rolled", new { Pips = farm.random.Next() })); // the draw
        game.Verb("sow", async (Farm farm, Tick tick, int _, int ms) =>
        {
            await farm.clock.Delay(TimeSpan.FromMilliseconds(ms));
            tick.Need(ms != 1999, "frost");
            farm.Reap(tick);
        });
        game.Verb("plough", async (Farm farm, Tick tick, int _, int ms) =>
        {
            await farm.plough.WaitAsync();
            await farm.clock.Delay(TimeSpan.FromMilliseconds(ms)).ConfigureAwait(false);
            farm.Tell(tick, "ploughed");
            farm.plough.Release();
        });
        game.Verb("plant", void (Farm farm, Tick tick, int _, int ms) => farm.clock.After(TimeSpan.FromMilliseconds(ms), () => farm.Reap(tick)));
        game.Verb("ring", void (Farm farm, Tick tick, int _, int ms) =>
            farm.bell = farm.clock.After(TimeSpan.FromMilliseconds(ms), () => farm.Tell(tick, "rung"), TimeSpan.FromMilliseconds(ms)));
        game.Verb("hush", (Farm farm, Tick _, int _) => farm.bell?.Dispose());
        game.Verb("curse", void (Farm farm, Tick _, int _, int ms) =>
            farm.clock.After(TimeSpan.FromMilliseconds(ms), () => throw new InvalidOperationException("blight")));
        game.Verb("fetch", async (Farm farm, Tick tick, int _) =>
        {
            await Task.Run(() => Thread.Sleep(20));
            await Task.Delay(5);
            farm.Tell(tick, "fetched");
        });
        game.Verb("hurry", (Farm _, Tick _, int _) => Task.WhenAny(Task.Delay(TimeSpan.FromHours(1)), Task.CompletedTask));
#if NET
        game.Verb("graze", async (Farm farm, Tick tick, int _, int ms) =>
        {
            using var timer = new PeriodicTimer(TimeSpan.FromMilliseconds(ms), farm.clock);
            await timer.WaitForNextTickAsync();
            await Task.Delay(TimeSpan.FromMilliseconds(ms), farm.clock);
            tick.Emit("grazed", new { At = farm.clock.GetUtcNow() });
        });
        game.Verb("block", (Farm farm, Tick tick, int _) => tick.Emit("blocked", new { Got = Yielding().Result }));
        game.Verb("forget", void (Farm farm, Tick tick, int player, int ms) => _ = Wither(farm.clock, ms));
#endif
        return game;
    }

#if NET
    private static async Task<int> Yielding()
    {
        await Task.Yield();
        await Task.Delay(1);
        return 7;
    }

    private static async Task Wither(Clock clock, int ms)
    {
        await Task.Delay(TimeSpan.FromMilliseconds(ms), clock);
        throw new InvalidOperationException("withered");
    }
#endif

    private void Tell(Tick tick, string what) => tick.Emit($"{what}@{clock.Elapsed.TotalMilliseconds}");

    private void Reap(Tick tick)
    {
        wheat += 2;
        tick.Made(new Goods("wheat"));
        tick.Made(new Goods("wheat"));
        Tell(tick, "reaped");
    }
}

/// <summary>A game that queues its orders, and refuses each once it has waited for so many ticks.</summary>
internal sealed class Desk
{
    private readonly List<(Ticket Ticket, int Due)> orders = [];
    private int ticks;

    public static Game<Desk> Game()
    {
        var game = new Game<Desk>("desk", _ => new())
        {
            EndOfTick = (desk, tick) => desk.Refuse(tick),
            Choices = desk => new() { ["order", "waitTicks"] = desk.orders.Select(order => order.Due) },
        };
        game.Verb("order", (Desk desk, Tick tick, int _, int waitTicks) => desk.orders.Add((tick.Ticket(), desk.ticks + waitTicks)));
        game.Verb("file", (Desk _, Tick tick, int _, Form form, Rarity rarity) => tick.Emit("filed", new { form, rarity }));
        return game;
    }

    private void Refuse(Tick tick)
    {
        foreach (var (ticket, _) in orders.Where(order => order.Due <= ticks)) tick.RejectQueued(ticket, "sold_out");
        ticks++;
    }

    private sealed record Form(string FullName, List<int> Boxes, Dictionary<string, double>? Sums = null)
    {
        public bool IsSigned { get; set; }
    }
}
