using System.Globalization;

namespace Cairn;

/// <summary>Answers cairn's requests.</summary>
internal sealed class Session<TState>(Game<TState> game, Link link, bool ownsLoop) : IDisposable where TState : class
{
    private readonly Constants constants = ownsLoop ? new() : game.FindConstants();
    private Folder folder = new(null);
    private Run<TState>? run;
    private bool skipsHash;

    public Game<TState> Game => game;

    public Run<TState> Run => run ?? throw new InvalidOperationException("no run has started");

    public Request? Receive()
    {
        while (link.ReadLine() is { } line)
        {
            try
            {
                var request = new Request(JsonNode.Parse(line) as JsonObject ?? throw new JsonException("the request is no JSON object"));
                Draws.Traces = request.Trace ? [] : null;
                skipsHash = request.SkipHash;
                return request;
            }
            catch (Exception error) when (error is JsonException or InvalidOperationException or ArgumentException)
            {
                SendError(error.Message);
            }
        }
        return null;
    }

    public void Send(object reply) => link.WriteLine(reply as string ?? Wire.ToText(reply));

    public void SendError(string error) => Send(new { error });

    public void Answer(Request request)
    {
        try
        {
            Send(ReplyTo(request));
        }
        catch (Exception error)
        {
            SendError(error.ToString());
        }
    }

    public void Start(Request request)
    {
        EndLife();
        if (request.Restarts == 0 || request.Folder is not null)
        {
            folder.Remove();
            folder = new(request.Folder);
        }
        Life.Served = new(game.TickLength, folder, isServed: true, request.Restarts, request.Tick);
        run = new Run<TState>(game, request.ReadStart(), Life.Served, null);
    }

    public JsonObject StartReply() => Opening().With(new { Ledger = Run.Life.Restarts > 0 ? Run.FirstEntries : null, Fallible = Run.Life.MeetsFaults ? true : (bool?)null });

    public JsonObject StepReply(JsonObject results)
    {
        if (Run.Life.Scheduler.IsPaused) return results.With(new { Draws = Draws.Traces });
        if (game.Save && !skipsHash) results["hash"] = StateHash.Of(Run.State, game.Opaque ?? [], Run.Life);
        return Completed(results);
    }

    public void Dispose()
    {
        try
        {
            EndLife();
        }
        finally
        {
            folder.Remove();
            link.Dispose();
        }
    }

    private JsonObject Opening() => Completed(Run.Opening());

    private JsonObject Completed(JsonObject reply)
    {
        if (game.Choices is { } choices) reply["choices"] = Wire.ToNode(choices(Run.State).ByVerb, "choices");
        if (Draws.Traces is { } draws) reply["draws"] = Wire.ToNode(draws);
        return reply;
    }

    private void EndLife()
    {
        (var ended, run) = (run, null);
        Life.Served?.End();
        Life.Served = null;
        if (ended is not null) game.Close?.Invoke(ended.State);
    }

    private string Save()
    {
        var (state, unsaved) = Run.Life.Scheduler.IsPaused ? ("null", "state: an action is held") : Saver.Save(Run.State, constants, Run.Life);
        unsaved ??= Run.Life.Unsaved ?? (game.Restart ? "state: part of it outlasts a restart" : null);
        return $"{{\"state\":{state}{(unsaved is null ? "" : $",\"unsaved\":{Wire.Quote(unsaved)}")}}}";
    }

    /// <summary>A string is JSON already.</summary>
    private object ReplyTo(Request request)
    {
        switch (request.Op)
        {
            case "hello":
                return game.Declaration(ownsLoop).With(new { Protocol = 1, link.Token });
            case "environment":
                var now = DateTimeOffset.Now;
                return new { Now = now.ToUnixTimeSeconds(), UtcOffset = (int)now.Offset.TotalSeconds, Locale = CultureInfo.CurrentCulture.Name };
            case "start":
                Start(request);
                return StartReply();
            case "step":
                return StepReply(Run.Step(request.ReadActions(), Waiting.BlocksForStrayWorkToo, request.Faults, request.Release));
            case "save" when game.Save:
                return Save();
            case "load" when game.Save && !ownsLoop:
                Run.State = Loader.Load(request.State, Run.State, constants, Run.Life);
                return Opening();
            case "draw" when game.Draw is { } draw:
                return new { Drawing = draw(Run.State) };
            case "observe" when game.Observe is { } observe:
                return new { View = observe(Run.State, unchecked((int)request.Player)) };
            case "suggest" when game.Suggest is { } suggest:
                return new { Ticks = suggest(Run.State, request.ReadDice(), request.Players).Select(tick => tick.Select(action => action.ToJson())) };
            case "world" when game.World is { } world:
                return world(request.ReadDice());
            default:
                return new { Error = $"this game does not answer the op \"{request.Op}\"" };
        }
    }
}
