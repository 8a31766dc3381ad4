// The bank as cairn sees it. `--bug` plants split, race or retry; with `--fresh`, also buffered.
using BankGame;
using Cairn;

var bug = args.SkipWhile(word => word != "--bug").ElementAtOrDefault(1) ?? "";
var game = new Game<Bank>("bank", start => new Bank(start, bug))
{
    Holdings = bank => bank.Holdings(),
    Ledger = true,
    Players = Bank.Players,
    Restart = true,
    Durable = true,
    FreshProcess = args.Contains("--fresh"),
    Close = bank => bank.Dispose(),
};
game.Verb("transfer", Bank.Transfer, Arg.Whole("to", 1, 3), Arg.Whole("amount", 1, Bank.MostAmount));
game.Verb("earn", Bank.Earn);
game.Serve();
