using System.Text.Json.Nodes;
using static LibraryTests.Child;

namespace LibraryTests;

internal static class FaultTests
{
    private static readonly string[] Unlocked = ["plain", "async", "call"], Locked = ["lock", "semaphore", "pooled", "task"];

    public static void AFallibleGameSaysSoAndIsNeverLoaded()
    {
        using var game = new Child("depot");
        var hello = game.Hello();
        Expect.Equal($"{hello["restart"]} {hello["concurrent"]} {hello["durable"]![0]} {hello["verbs"]![6]!["atomic"]}", "true true fi* true");
        Expect.Same(game.Start(), """{"holdings":{"file":[]},"fallible":true}""");
        var hash = (string?)game.Step()["hash"];
        Expect.Contains(game.Save()["unsaved"], "a fallible store");
        game.Start();
        Expect.Equal((string?)game.Step()["hash"], hash);
    }

    public static void CallsAreNamedByTheGamesOwnLines()
    {
        using var game = new Child("depot");
        game.Start();
        var reply = game.Step(Act("plain"), Act("async"), Act("call"), Act("thread"));
        foreach (var (index, what) in new[] { (0, "write"), (1, "async write"), (2, "call") })
        {
            Expect.Same(reply["calls"]![index], $"""["{Expect.PlaceOf("Depot.cs", $"the first {what}")}","{Expect.PlaceOf("Depot.cs", $"the second {what}")}"]""");
        }
        Expect.Equal((reply["calls"]![3]!.AsArray().Count, reply["calls"]![4]!.AsArray().Count, Events(reply)), (0, 1, "main"));
    }

    public static void AFailedCallRejectsItsActionBeforeOrAfterItIsMade()
    {
        using var game = new Child("depot");
        foreach (var verb in Unlocked.Concat(Locked))
        {
            game.Start();
            var reply = Step(game, [Act(verb, 1), Act(verb, 2), Act(verb, 3)], Fault("fail", 0, 2), Fault("fail", 1, 2, after: true), Fault("fail", 3, 1));
            Expect.Equal((verb, Events(reply), Lines(game)), (verb, "0:failed 1:failed", "12233"));
        }
    }

    public static void OthersPlayWhileAnActionIsHeld()
    {
        using var game = new Child("depot");
        foreach (var verb in Unlocked)
        {
            game.Start();
            var held = Step(game, [Act(verb, 1), Act(verb, 2), Act(verb, 3)], Fault("hold", 0, 2), Fault("hold", 1, 1, after: true), Fault("fail", 0, 2));
            Expect.Equal((verb, Lines(game), $"{held["waiting"]} {held["paused"]}", held["hash"] ?? held["holdings_changed"]), (verb, "1233", "2 2", null));
            Expect.Equal((game.Save()["state"], (int?)game.Ask(new { Op = "step", Release = 2 })["paused"]), (null, 2));
            game.Ask(new { Op = "step", Release = 1 });
            var last = game.Ask(new { Op = "step", Release = 0 });
            Expect.Equal((verb, Lines(game), Events(last), last["waiting"]), (verb, "12332", "later:failed", null));
            Expect.Same(last["holdings_changed"], """{"file":[{"kind":"line","count":5}]}""");
        }
    }

    public static void AHeldActionsEntryIsToldWholeWhenItEnds()
    {
        using var game = new Child("depot");
        game.Start();
        Expect.Equal(Step(game, [Act("plain")], Fault("hold", 0, 2))["ledger"], null);
        Expect.Same(game.Ask(new { Op = "step", Release = 0 })["ledger"], """[{"made":[{"kind":"line","count":2}],"spent":[{"kind":"ink","count":1}]}]""");
    }

    public static void AnActionThatWaitsForAHeldOneReleasesItAndNoYoungerOne()
    {
        using var game = new Child("depot");
        foreach (var verb in Locked.Append("transact"))
        {
            for (var round = 0; round < (Expect.IsUnderMono ? 1 : 10); round++)
            {
                game.Start();
                var reply = Step(game, [Act(verb, 1), Act("plain", 3), Act(verb, 2)], Fault("hold", 0, 2), Fault("hold", 1, 1));
                Expect.Equal((verb, Lines(game), (int?)reply["paused"]), (verb, "1122", 1));
            }
        }
    }

    public static void AWaitInAStoreThatDoesNotTellIsSeenInTime()
    {
        using var game = new Child("depot");
        game.Start(setup: new { Mute = true });
        var reply = Step(game, [Act("transact", 1), Act("transact", 2)], Fault("hold", 0, 3));
        Expect.Equal((Lines(game), reply["paused"]), ("1122", null));
    }

    public static void AStoppedActionNeverGoesOnAndItsLocksAreFreeAfterTheRestart()
    {
        using var game = new Child("depot");
        foreach (var verb in Unlocked.Concat(Locked))
        {
            game.Start();
            var reply = Step(game, [Act("plain", 3), Act(verb, 1), Act(verb, 2)], Fault("hold", 0, 1), Fault("stop", 1, 1, after: true));
            Expect.Equal((verb, $"{reply["stopped"]} {reply["waiting"]} {reply["paused"]}", reply["ledger"] ?? reply["hash"]), (verb, "true 2 1", null));
            var restart = game.Start(restarts: 1);
            Expect.Same(restart["holdings"], """{"file":[{"kind":"line","count":1}]}""");
            Expect.Same(restart["ledger"], """[{"made":[{"kind":"stock","count":1}],"spent":[],"source":"shop"}]""");
            game.Step(Act(verb, 2));
            Expect.Equal((verb, Lines(game)), (verb, "122"));
        }
    }

    public static void AnOldLifeReachesNoStoreAndIsClosedNewestFirst()
    {
        using var game = new Child("depot");
        game.Start();
        Step(game, [Act("stubborn"), Act("transact")], Fault("hold", 0, 1), Fault("stop", 1, 4));
        Expect.Equal((string?)game.Observe()["closed"], "");
        game.Start(restarts: 1);
        Expect.Same(game.Observe(), """{"lines":"","closed":"transaction store game"}""");
        Expect.Equal((bool?)Step(game, [], Fault("stop", 0, 1))["stopped"], true);
    }

    public static void EndedLivesLeaveNoThread()
    {
        using var game = new Child("depot");
        for (var round = 0; round < 50; round++)
        {
            game.Start();
            Step(game, [Act("stubborn"), Act("lock")], Fault("hold", 0, 1), Fault("stop", 1, 2));
        }
        game.Process.Refresh();
        Expect.Equal(game.Process.Threads.Count < 40, true);
    }

    public static void OnlyTheLibrarysOwnFolderIsRemoved()
    {
        var home = Directory.CreateTempSubdirectory();
        var given = home.CreateSubdirectory("given");
        using (var game = new Child("depot", ("TMPDIR", home.FullName), ("DOTNET_EnableDiagnostics", "0")))
        {
            game.Ask(new { Op = "start", Folder = given.FullName });
            game.Step(Act("plain"));
            game.Start();
            game.Start();
            Expect.Equal(home.GetDirectories("cairn-*").Length, 1);
        }
        Expect.Equal((home.GetDirectories("cairn-*").Length, given.GetFiles().Length), (0, 1));
        home.Delete(recursive: true);
    }

    private static object Fault(string what, int action, int call, bool after = false) => new { Do = what, action, call, after };

    private static JsonNode Step(Child game, object[] actions, params object[] faults) => game.Ask(new { Op = "step", actions, faults });

    private static string? Lines(Child game) => (string?)game.Observe()["lines"];
}
