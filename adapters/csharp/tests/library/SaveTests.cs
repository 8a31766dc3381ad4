using System.Text.Json.Nodes;
using static LibraryTests.Child;

namespace LibraryTests;

internal static class SaveTests
{
    public static void EveryExhibitPlaysOnAlikeInAnotherProcess()
    {
        using Child first = new("museum"), second = new("museum");
        first.Start(setup: new { Wing = "east" });
        first.Step(Act("fill"));
        for (var round = 0; round < 2; round++)
        {
            second.Load(first.Save());
            var (played, loaded) = (first.Step(Act("visit")), second.Step(Act("visit")));
            foreach (var (one, other) in played["events"]!.AsArray().Zip(loaded["events"]!.AsArray())) Expect.Same(other, one!.ToJsonString());
            Expect.Same(loaded, played.ToJsonString());
        }
    }

    public static void RandomGraphsKeepTheirShapeAndHash()
    {
        using Child first = new("tangle"), second = new("tangle");
        HashSet<string> hashes = [], shapes = [];
        for (var seed = 0; seed < 300; seed++)
        {
            first.Start();
            var hash = (string)first.Step(Act("tie", new { seed, Size = 1 + (seed % 60) }))["hash"]!;
            var saved = first.Save();
            second.Load(saved);
            Expect.Same(second.Save(), saved.ToJsonString());
            var shape = (string)first.Observe()!;
            Expect.Equal((seed, (string?)second.Step()["hash"], (string?)second.Observe()), (seed, hash, shape));
            _ = (hashes.Add(hash), shapes.Add(shape));
        }
        Expect.Equal((hashes.Count > 250, shapes.Count > 250), (true, true));
    }

    public static void LongChainsAndMuchSharingCostOnlyTheirSize()
    {
        using var game = new Child("tangle");
        foreach (var (verb, size) in new[] { ("chain", 30_000), ("double", 60) })
        {
            game.Start();
            var hash = (string?)game.Step(Act(verb, new { size }))["hash"];
            var saved = game.Save();
            Expect.Equal((DepthOf(saved["state"]) <= 60, saved.ToJsonString().Length < 100 * (size + 1)), (true, true));
            game.Load(saved);
            Expect.Equal((string?)game.Step()["hash"], hash);
        }
    }

    public static void APlainStateIsSavedPlainly()
    {
        using var game = new Child("tangle");
        game.Start();
        game.Step(Act("chain", new { Size = 1 }));
        Expect.Same(game.Save(), """{"state":{"roots":[{"$type":"TestGames.Knot","one":0,"next":{"one":null,"next":null}}]}}""");
    }

    public static void WhatCannotBeSavedIsNamedAndLeftOutOfTheHash()
    {
        using var game = new Child("museum");
        game.Start();
        game.Step(Act("borrow", new { What = "stream" }));
        Expect.Equal((string?)game.Save()["unsaved"], "state.loan[1]: a MemoryStream cannot be saved");
        game.Step(Act("borrow", new { What = "nothing" }));
        game.Load(game.Save());
    }

    public static void WhatIsKeptByReferenceLoadsOnlyInItsProcess()
    {
        using Child first = new("museum"), second = new("museum");
        first.Start();
        first.Step(Act("borrow", new { What = "type" }));
        var saved = first.Save();
        first.Load(saved);
        Expect.Throws(() => second.Load(saved), "this process has no RuntimeType");
    }

    public static void AForgedStateIsRefused()
    {
        using var game = new Child("museum");
        (string Loan, string Why)[] forgeries =
        [
            ("""{"$type":"System.Diagnostics.Process"}""", "Process"),
            ("""{"$type":"System.IO.FileInfo"}""", "is never saved"),
            ("""{"$type":"System.IntPtr"}""", "is never saved"),
            ("""{"$type":"Cairn.Folder"}""", "is never saved"),
            ("""{"$type":"Stranger, Elsewhere"}""", "has no type"),
            ("""{"$type":"System.Action","$values":[{"$method":"TestGames.Museum::Void Burn()"}]}""", "makes no delegate of"),
            ("""{"$type":"System.Action","$values":[{"$method":"System.GC::Void Collect()"}]}""", "makes no delegate of"),
            ("""{"$type":"System.Int32[,]","$lengths":[50000,50000],"$values":[]}""", "lengths"),
            ("""{"$type":"System.Collections.Generic.HashSet`1[System.Int32]","$holes":[2000000000],"$values":[]}""", "holes"),
            ("""{"$type":"TestGames.Knot","next":{"$type":"TestGames.Museum"}}""", "is no TestGames.Knot"),
            ("""{"$ref":2}""", "has no object 2"),
            ("""{"$ref":1}""", "refers to itself"),
        ];
        foreach (var (loan, why) in forgeries)
        {
            game.Start();
            Expect.Contains(game.Try("""{"op":"load","state":{"$deep":{"1":{"$ref":1}},"loan":""" + loan + "}}")["error"], why);
        }
    }

    [NotUnderMono]
    public static void ATreeKeepsTheHashAndSchemaThatStoredLogsHave()
    {
        using var game = new Child("tree");
        var hello = game.Hello();
        game.Start(setup: new { Id = 1, Deep = new object[] { 1.5, "é" } });
        Expect.Equal($"{hello["hash_scheme"]} {hello["state_schema"]} {game.Step()["hash"]}", "csharp-sha256-1 A286E841E793A78E 250A5558F061B672");
        game.Load(game.Save());
        Expect.Equal($"{game.Step()["hash"]}", "250A5558F061B672");
    }

    private static int DepthOf(JsonNode? node) => node switch
    {
        JsonArray elements => 1 + elements.Select(DepthOf).DefaultIfEmpty().Max(),
        JsonObject members => 1 + members.Select(member => DepthOf(member.Value)).DefaultIfEmpty().Max(),
        _ => 0,
    };
}
