namespace TestGames;

/// <summary>The games that are played both under .NET and under Mono.</summary>
internal static class Games
{
    public static void Serve(string name)
    {
        switch (name)
        {
            case "museum": Museum.Game().Serve(); break;
            case "tangle": Tangle.Game().Serve(); break;
            case "tree": Tree.Game().Serve(); break;
            case "farm": Farm.Game().Serve(); break;
            case "desk": Desk.Game().Serve(); break;
            case "depot": Depot.Game().Serve(); break;
            default: throw new ArgumentException($"there is no game {name}");
        }
    }
}
