using System.Globalization;
using Cairn;

namespace BankGame;

/// <summary>Each call is atomic.</summary>
internal interface IAccounts : IDisposable
{
    Task<long> Balance(long account);

    Task Add(params (long Account, long Coins)[] changes);
}

/// <summary>A journal with a line for each write, such as <c>1:-5 2:5</c>.</summary>
internal sealed class Accounts : IAccounts
{
    private const long OpeningCoins = 40;

    private readonly long[] balances = [0, OpeningCoins, OpeningCoins, OpeningCoins];
    private readonly StreamWriter journal;

    public Accounts(string folder, bool flushes)
    {
        var file = Path.Combine(folder, "journal");
        foreach (var change in File.Exists(file) ? File.ReadLines(file).SelectMany(line => line.Split(' ')) : [])
        {
            var numbers = change.Split(':').Select(number => long.Parse(number, CultureInfo.InvariantCulture)).ToList();
            balances[numbers[0]] += numbers[1];
        }
        journal = new(file, append: true) { AutoFlush = flushes };
    }

    public long this[long account] => balances[account];

    public Task<long> Balance(long account) => Task.FromResult(balances[account]);

    public Task Add(params (long Account, long Coins)[] changes)
    {
        journal.WriteLine(string.Join(' ', changes.Select(change => FormattableString.Invariant($"{change.Account}:{change.Coins}"))));
        foreach (var (account, coins) in changes) balances[account] += coins;
        return Task.CompletedTask;
    }

    public void Dispose() => journal.Dispose();
}

/// <summary>Three accounts on disk, behind handlers that overlap.</summary>
internal sealed class Bank : IDisposable
{
    public const int Wage = 5, MostAmount = 50;

    public static readonly long[] Players = [1, 2, 3];

    private readonly string bug;
    private readonly Accounts disk;
    private readonly IAccounts accounts;
    private readonly SemaphoreSlim counter;

    public Bank(Start start, string bug)
    {
        this.bug = bug;
        disk = new(start.Folder, flushes: bug != "buffered");
        accounts = Fallible.Wrap<IAccounts>(disk);
        counter = new(bug == "race" ? int.MaxValue : 1);
    }

    public static async Task Transfer(Bank bank, Tick tick, long player, long to, long amount)
    {
        tick.Need(Players.Contains(player) && Players.Contains(to) && to != player && amount is >= 1 and <= MostAmount, "cannot");
        await bank.counter.WaitAsync();
        try
        {
            tick.Need(await bank.accounts.Balance(player) >= amount, "too_poor");
            if (bank.bug == "split")
            {
                await bank.accounts.Add((player, -amount));
                await bank.accounts.Add((to, amount));
            }
            else
            {
                await bank.accounts.Add((player, -amount), (to, amount));
            }
        }
        finally
        {
            bank.counter.Release();
        }
    }

    public static async Task Earn(Bank bank, Tick tick, long player)
    {
        tick.Need(Players.Contains(player), "stranger");
        try
        {
            await bank.accounts.Add((player, Wage));
        }
        catch (IOException) when (bank.bug == "retry")
        {
            await bank.accounts.Add((player, Wage));
        }
        tick.Enter(made: [new("coin", Wage)], source: "work", renews: true);
    }

    public Holdings Holdings()
    {
        Holdings held = [];
        foreach (var player in Players) held[$"account {player}"] = [new("coin", disk[player])];
        return held;
    }

    public void Dispose() => counter.Dispose();
}
