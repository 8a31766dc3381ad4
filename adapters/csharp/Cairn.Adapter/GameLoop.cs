namespace Cairn;

/// <summary>Feeds a game that owns its loop and blocks for input.</summary>
public sealed class GameLoop<TState> where TState : class
{
    private readonly Session<TState> session;
    private List<GameAction> actions = [];
    private Tick? tick;
    private int taken;
    private bool opened, returned;
    private Request? nextStart;

    private GameLoop(Session<TState> session) => this.session = session;

    /// <summary>That of the last action.</summary>
    public Tick Tick => tick ??= new(session.Run.Life);

    /// <summary>Call this where the game would wait for a key or a message. It throws when the run is over.</summary>
    public GameAction NextAction()
    {
        while (true)
        {
            while (taken == actions.Count)
            {
                Reply();
                (actions, taken) = (AwaitStep().ReadActions(), 0);
            }
            tick = new(session.Run.Life, actions[taken], taken);
            if (session.Game.Read(actions[taken++]) is { } action) return action;
            Reject(Verb.Malformed);
        }
    }

    /// <summary>Refuses the last action.</summary>
    public void Reject(string reason) => Tick.NoteRejection(reason);

    internal static void Serve(Game<TState> game, Rule play)
    {
        using var session = new Session<TState>(game, Link.Open(), ownsLoop: true);
        for (var request = session.Receive(); request is not null;)
        {
            var loop = new GameLoop<TState>(session);
            if (request.Op == "start") loop.PlayRun(request, play);
            else if (request.Op == "step") session.SendError("no run is in play");
            else session.Answer(request);
            request = loop.nextStart ?? session.Receive();
        }
    }

    private void PlayRun(Request start, Rule play)
    {
        try
        {
            session.Start(start);
            if (play.Play([session.Run.State, this], Waiting.Blocks).AsTask().GetAwaiter().GetResult() is { } reason) throw new RejectedException(reason);
            for (returned = true; ; Reject("finished")) NextAction();
        }
        catch (RunIsOverException)
        {
        }
        catch (Exception error)
        {
            session.SendError(error.ToString());
        }
    }

    private void Reply()
    {
        // What the loop tells before its first action belongs to no tick.
        if (!opened) session.Run.Life.Report.Close();
        var reply = opened ? session.StepReply(session.Run.Step([], Waiting.BlocksForStrayWorkToo)) : session.StartReply();
        if (opened && returned) reply["finished"] = true;
        session.Send(reply);
        opened = true;
    }

    private Request AwaitStep()
    {
        while ((nextStart = session.Receive()) is { Op: not "start" } request)
        {
            nextStart = null;
            if (request.Op == "step") return request;
            session.Answer(request);
        }
        throw new RunIsOverException();
    }

    private sealed class RunIsOverException : OperationCanceledException;
}
