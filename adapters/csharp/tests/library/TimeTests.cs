using Cairn;
using TestGames;
using static LibraryTests.Child;

namespace LibraryTests;

internal static class TimeTests
{
    public static void ASleepWithinTheTickEndsBeforeTheNextAction()
    {
        using var game = Started();
        Expect.Equal((long?)game.Hello()["tick_ns"], 1_000_000_000);
        var reply = game.Step(In("plant", 900), In("plant", 100), In("sow", 300), Act("look"), In("sow", 700));
        Expect.Equal((Events(reply), reply["waiting"]), ("reaped@100 reaped@300 looked@300 reaped@900 reaped@1000", null));
    }

    public static void ALongerSleepGoesOnInALaterStep()
    {
        using var game = Started();
        var first = game.Step(In("sow", 2500), In("sow", 1999), Act("look"));
        Expect.Equal((Events(first), (int?)first["waiting"]), ("looked@0", 2));
        Expect.Contains(game.Save()["unsaved"], "state");
        var second = game.Step();
        Expect.Same(second["events"], """[{"later":true,"player":1,"do":"sow","reason":"frost","event":"reject"}]""");
        var third = game.Step(Act("look"));
        Expect.Equal(((int?)second["waiting"], Events(third), third["waiting"]), (1, "looked@2000 reaped@2500", null));
        Expect.Same(third["ledger"], """[{"made":[{"kind":"wheat","count":1},{"kind":"wheat","count":1}],"spent":[]}]""");
        game.Load(game.Save());
    }

    public static void AnActionWaitsForALockThatASleeperHas()
    {
        using var game = Started();
        Expect.Equal((int?)game.Step(In("plough", 1500), In("plough", 200))["waiting"], 2);
        Expect.Equal(Events(game.Step()), "ploughed@1500 ploughed@1700");
    }

    public static void RealWorkIsWaitedFor()
    {
        using var game = Started();
        Expect.Equal(Events(game.Step(Act("fetch"), Act("look"))), "fetched@0 looked@0");
    }

    public static void ATimeoutThatAVerbLeavesIsWaitedForOnlyOnce()
    {
        using var game = Started();
        Expect.Equal(game.Step([.. Enumerable.Repeat(Act("hurry"), 500)])["waiting"], null);
    }

    public static void TimersAndChanceAreSavedWithTheState()
    {
        using Child first = Started(), second = new("farm");
        first.Step(In("ring", 600), In("plant", 1500), Act("roll"));
        second.Load(first.Save());
        var played = first.Step(Act("roll"));
        Expect.Equal(Events(played), "rolled rung@1200 reaped@1500 rung@1800");
        Expect.Same(second.Step(Act("roll")), played.ToJsonString());
        Expect.Equal(Events(second.Step(Act("hush"))), "");
    }

    public static void ChanceFollowsTheSeedAndTheRestartsAndTheClockGoesOn()
    {
        using var game = new Child("farm");
        var rolls = new[] { (1, 0), (1, 0), (2, 0), (1, 1) }.Select(each =>
        {
            game.Start(each.Item1, restarts: each.Item2);
            return (int)game.Step(Act("roll"))["events"]![0]!["pips"]!;
        }).ToList();
        Expect.Equal((rolls[0], rolls.Distinct().Count()), (rolls[1], 3));
        game.Ask(new { Op = "start", Restarts = 1, Tick = 7 });
        var traced = game.Ask(new { Op = "step", Actions = new[] { Act("look"), Act("roll") }, Trace = true });
        Expect.Equal((Events(traced), (string?)traced["draws"]![0]!["at"]), ("looked@7000 rolled", Expect.PlaceOf("Farm.cs", "the draw")));
    }

    public static void ATimersErrorIsACrashOfItsStep()
    {
        using var game = Started();
        game.Step(In("curse", 1500));
        Expect.Throws(() => game.Step(), "blight");
    }

    [NotUnderMono]
    public static void TheClockIsATimeProvider()
    {
        using var game = Started();
        Expect.Equal(Events(game.Step(In("graze", 700), Act("block"))), "blocked");
        Expect.Equal((string?)game.Step()["events"]![0]!["at"], "2030-01-01T00:00:01.4+00:00");
        game.Step(In("forget", 1500));
        Expect.Throws(() => game.Step(), "withered");
    }

    [NotUnderMono]
    public static void ALiveRunKeepsTheSameTime()
    {
        var run = new Run<Farm>(Farm.Game(), new Start(1));
        Expect.Equal(Events(run.Step([new(1, "fetch"), new(1, "plough", new { ms = 1500 }), new(1, "plough", new { ms = 200 })])), "fetched@0");
        Expect.Equal(Events(run.Step([])), "ploughed@1500 ploughed@1700");
    }

    public static void AQueuedCommandIsRejectedOnceInItsTickOrLater()
    {
        using Child first = new("desk"), second = new("desk");
        Expect.Same(first.Start(), """{"choices":{"order":{"waitTicks":[]}}}""");
        var reply = first.Step(Act("order", new { WaitTicks = 1 }), Act("order", new { WaitTicks = 0 }));
        Expect.Equal((Events(reply), reply["choices"]!.ToJsonString()), ("1:sold_out", """{"order":{"waitTicks":[1,0]}}"""));
        Expect.Same(second.Load(first.Save())["choices"], reply["choices"]!.ToJsonString());
        foreach (var game in new[] { first, second })
        {
            Expect.Same(game.Step()["events"], """[{"later":true,"player":1,"do":"order","reason":"sold_out","event":"reject"}]""");
            Expect.Equal(Events(game.Step()), "");
        }
    }

    private static object In(string verb, int ms) => Act(verb, new { ms });

    private static Child Started()
    {
        var game = new Child("farm");
        game.Start();
        return game;
    }
}
