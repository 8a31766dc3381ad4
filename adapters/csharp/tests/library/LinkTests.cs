using System.Net;
using System.Net.Sockets;
using static LibraryTests.Child;

namespace LibraryTests;

internal static class LinkTests
{
    public static async Task AGameConnectsOnceCairnListensAndEndsWhenItHangsUp()
    {
        using var listener = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
        listener.Bind(new IPEndPoint(IPAddress.Loopback, 0));
        using var game = new Child("desk", ("CAIRN_ADDRESS", $"{listener.LocalEndPoint}"), ("CAIRN_TOKEN", "word"));
        await Task.Delay(500);
        listener.Listen();
        var line = new NetworkStream(await listener.AcceptAsync().WaitAsync(Patience), ownsSocket: true);
        (game.Input, game.Output) = (new StreamWriter(line), new StreamReader(line));
        Expect.Equal(((string?)game.Hello()["token"], (string?)game.Hello()["game"]), ("word", "desk"));
        game.Start();
        Expect.Equal(Events(game.Step(Act("order"))), "0:sold_out");
    }

    public static void PayloadsAreReadByTheirTypesAndBadLinesGetErrors()
    {
        using var game = new Child("desk");
        game.Start();
        const string Form = """{"full_name":"\u00E9\n\uD83D\uDE00","boxes":[1,-2],"sums":{"a":1.5E+30},"is_signed":true}""";
        var filed = game.Ask($$"""{"op":"step", "actions":[{"player":1,"do":"file","form":{{Form}},"rarity":"Rare"}]}""");
        Expect.Same(filed["events"], $$"""[{"form":{{Form}},"rarity":"Rare","event":"filed"}]""");
        var misfits = game.Step(Act("file", new { Form = new { Boxes = "1" } }), Act("file", new { Rarity = "Odd" }), Act("order", new { WaitTicks = 1L << 40 }));
        Expect.Equal(Events(misfits), "0:malformed 1:malformed 2:malformed");
        foreach (var line in new[] { "", "nonsense", "[]", "null", """{"op":"step"} 1""", """{"op":1}""", """{"op":"\u12""", """{"tick":01}""", new string('[', 100_000) })
        {
            Expect.Equal((line, game.Try(line)["error"] is null), (line, false));
        }
    }
}
