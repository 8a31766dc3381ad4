using System.Numerics;
using System.Text.Json.Serialization;
using Cairn;
using static LibraryTests.Shapes;

namespace LibraryTests;

[NotUnderMono]
internal static class ValueTests
{
    public static void RollsAreSentWhole()
    {
        Expect.Equal(Sent(new Secret(3)), """{"renamed":1,"edge":3}""");
        Expect.Equal(Sent(new Home()), """{"pets":[{"$class":"Cat","lives":9}]}""");
        Expect.Equal(Sent(new object[] { 1.25m, BigInteger.Pow(10, 20), new BigInteger(7), double.NaN }), """[1.25,"100000000000000000000",7,"NaN"]""");
        Expect.Equal(Sent(new HashSet<string> { "b", "a" }), """["a","b"]""");
        Expect.Equal(Sent(new Dictionary<DayOfWeek, (int, int)> { [DayOfWeek.Monday] = (1, 2) }), """{"Monday":{"item1":1,"item2":2}}""");
    }

    public static void AValueWithNoFormIsAnErrorThatNamesItsPath()
    {
        List<object> ring = [];
        ring.Add(ring);
        Expect.Throws(() => Sent(new { Curse = new Action[] { () => { } } }), "made.rolls.curse[0]: a Action has no JSON form");
        Expect.Throws(() => Sent(Task.CompletedTask), "made.rolls: a Task");
        Expect.Throws(() => Sent(ring), "holds itself");
    }

    public static void ASubclassIsSavedAndHashed()
    {
        var replies = Ask("serve", Step("hurt"), """{"op":"save"}""", Step("hurt"));
        Expect.Equal((string?)replies[0]["hash"] == (string?)replies[2]["hash"], false);
        var loaded = Ask("serve", $$"""{"op":"load","state":{{replies[1]["state"]!.ToJsonString()}}}""", Step("hurt"));
        Expect.Equal(loaded[1].ToJsonString(), replies[2].ToJsonString());
    }

    public static void APlayerMayHaveAnyNumberThatTheVerbCanTake()
    {
        var events = new Run<Home>(Game(), new Start(1)).Step([new(uint.MaxValue, "hurt"), new(uint.MaxValue, "task")])["events"]!;
        Expect.Equal(((long)events[0]!["player"]!, (string?)events[1]!["reason"]), (uint.MaxValue, "malformed"));
    }

    private static string Sent(object rolls)
    {
        var game = Game();
        game.Verb("make", (Home _, Tick tick, int _) => tick.Made(new Goods("sword", Rolls: rolls)));
        return new Run<Home>(game, new Start(1)).Step([new(1, "make")])["ledger"]![0]!["made"]![0]!["rolls"]!.ToJsonString();
    }

    private sealed class Secret(int edge)
    {
        [JsonPropertyName("renamed")]
        public int Shown { get; } = 1;

        [JsonIgnore]
        public int Hidden { get; } = 2;

        public override string ToString() => $"{edge}";
    }
}
