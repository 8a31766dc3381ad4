namespace Cairn;

/// <summary>Declares a game whose <c>start</c> makes a run's state. The README describes the rest.</summary>
public sealed class Game<TState>(string name, Func<Start, TState> start) where TState : class
{
    private const long NanosecondsInATimeSpanTick = 100;

    private readonly List<Verb> verbs = [];
    private Rule? endOfTick;

    public Func<TState, Holdings>? Holdings { get; init; }
    public bool Ledger { get; init; }
    public IReadOnlyList<long>? Players { get; init; }
    public Action<TState, Tick>? EndOfTick { get; init; }
    public Func<TState, Tick, Task>? EndOfTickAsync { get; init; }
    public Func<TState, bool>? Finished { get; init; }
    public Func<TState, Dice, int, GameAction[][]>? Suggest { get; init; }
    public Func<TState, int, object>? Observe { get; init; }
    public Func<TState, object>? Draw { get; init; }
    public Func<Dice, World>? World { get; init; }
    public IReadOnlyList<string> LootEvents { get; init; } = [];
    public IReadOnlyList<string>? Checks { get; init; }
    public IReadOnlyList<string>? Situations { get; init; }
    public IReadOnlyList<string>? Opaque { get; init; }
    public Dictionary<string, Dictionary<string, double>>? Odds { get; init; }
    public IReadOnlyDictionary<string, string>? Pack { get; init; }
    public bool Save { get; init; } = true;
    public bool FreshProcess { get; init; }
    public object? Declares { get; init; }
    public Func<TState, Choices>? Choices { get; init; }

    /// <summary>Gives each run a start.Clock that moves by this much with each tick.</summary>
    public TimeSpan? TickLength { get; init; }

    /// <summary>Whether the state can be thrown away, and made again from start.Folder.</summary>
    public bool Restart { get; init; }

    /// <summary>Whether all that an action did is stored by the time that it ends.</summary>
    public bool Durable { get; init; }

    /// <summary>The holders for which that is so, if not all. A * stands for any text.</summary>
    public IReadOnlyList<string>? DurableHolders { get; init; }

    /// <summary>Whether verbs overlap in production. By default they do if any is async.</summary>
    public bool? Concurrent { get; init; }

    /// <summary>The verbs that leave each holder as before or as after, whatever fails.</summary>
    public IReadOnlyList<string> Atomic { get; init; } = [];

    /// <summary>Called with a state that cairn is done with.</summary>
    public Action<TState>? Close { get; init; }

    /// <summary>
    /// Declares a function of (TState, Tick, int or long player, arguments...), which may be async. An argument that is not
    /// given here takes its kind from its type. A game with its own loop gives null for the function.
    /// </summary>
    public void Verb(string verb, Delegate? function, params Arg[] args)
    {
        if (function?.Method.GetParameters() is { } parameters)
        {
            var rest = parameters.Skip(Cairn.Verb.LeadingParameters).Select(Arg.For).ToList();
            var leading = parameters.Take(Cairn.Verb.LeadingParameters).Select(each => each.ParameterType);
            var fits = new[] { typeof(int), typeof(uint), typeof(long) }.Any(player => leading.SequenceEqual([typeof(TState), typeof(Tick), player]));
            if (!fits || args.Any(arg => rest.All(inferred => inferred.Name != arg.Name)))
            {
                throw new ArgumentException($"the verb {verb} must take ({typeof(TState).Name}, Tick, int) and each argument by its name");
            }
            args = [.. rest.Select(inferred => args.FirstOrDefault(arg => arg.Name == inferred.Name) ?? inferred)];
        }
        verbs.Add(new Verb(verb, args, function is null ? null : new(function)));
    }

    /// <summary>
    /// Answers cairn until it hangs up: at CAIRN_ADDRESS if that is set, or else on the standard streams, and then the
    /// game's prints go to standard error.
    /// </summary>
    public void Serve() => Serve(Link.Open());

    /// <summary>Like Serve, for a cairn that listens at HOST:PORT.</summary>
    public void Connect(string address, string? token = null) => Serve(Link.To(address, token));

    /// <summary>Like Serve, but calls <c>play</c> for each run. The run finishes if that returns.</summary>
    public void ServeLoop(Action<TState, GameLoop<TState>> play) => GameLoop<TState>.Serve(this, new(play));

    public void ServeLoop(Func<TState, GameLoop<TState>, Task> play) => GameLoop<TState>.Serve(this, new(play));

    internal Rule? EndOfTickRule => endOfTick ??= (EndOfTickAsync ?? (Delegate?)EndOfTick) is { } function ? new(function) : null;

    internal Constants FindConstants() => Save ? new(typeof(TState), start.Target, staticsChange: FreshProcess) : new();

    internal TState NewState(Start given) => start(given);

    internal Verb? FindVerb(string verb) => verbs.Find(each => each.Name == verb);

    internal GameAction? Read(GameAction sent) => FindVerb(sent.Do)?.Read(sent);

    internal JsonObject Declaration(bool ownsLoop = false)
    {
        if (Atomic.FirstOrDefault(verb => FindVerb(verb) is null) is { } unknown) throw new InvalidOperationException($"Atomic names {unknown}, which is no verb");
        var abilities = new Dictionary<string, bool>
        {
            ["save"] = Save && !ownsLoop,
            ["faults"] = !ownsLoop,
            ["holdings"] = Holdings is not null,
            ["ledger"] = Ledger,
            ["check"] = Checks is not null,
            ["held"] = Checks is not null,
            ["environment"] = true,
            ["suggest"] = Suggest is not null,
            ["observe"] = Observe is not null,
            ["draw"] = Draw is not null,
            ["trace"] = true,
            ["skip_hash"] = true,
            ["world"] = World is not null,
        };
        return Wire.ToObject(new
        {
            Game = name,
            Verbs = verbs.Select(verb => new { verb.Name, verb.Args, Atomic = IfSo(Atomic.Contains(verb.Name)) }),
            Can = abilities.Where(ability => ability.Value).Select(ability => ability.Key),
            Platform.HashScheme,
            StateSchema = Save ? Schema.Of(typeof(TState)) : null,
            AutomaticSave = IfSo(Save),
            TickNs = TickLength?.Ticks * NanosecondsInATimeSpanTick,
            Restart = IfSo(Restart),
            Durable = DurableHolders ?? (object?)IfSo(Durable),
            Concurrent = IfSo(Concurrent ?? verbs.Any(verb => verb.Function?.IsAsync == true)),
        }).With(new { Players, LootEvents, Checks, Situations, Opaque, Odds, Pack, FreshProcess }).With(Declares);
    }

    private static bool? IfSo(bool holds) => holds ? true : null;

    private void Serve(Link link)
    {
        using var session = new Session<TState>(this, link, ownsLoop: false);
        while (session.Receive() is { } request) session.Answer(request);
    }
}
