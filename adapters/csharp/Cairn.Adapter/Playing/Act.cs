using System.Collections.Concurrent;
using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Cairn;

internal sealed record Fault(int Action, int Call, string? Do, bool After);

/// <summary>Unwinds a rule whose life has ended.</summary>
internal sealed class LifeEndedException() : OperationCanceledException("the game has been started again");

/// <summary>
/// One rule or timer in play under the scheduler. As its context, it is given each piece of the rule that follows an await,
/// and is told of each wait for a lock.
/// </summary>
internal sealed class Act : SynchronizationContext
{
    /// <summary>A rule that catches everything and tries again would never unwind.</summary>
    private const int MostRefusals = 100;

    private const string Failed = "failed";

    private static readonly AsyncLocal<Act?> Flowing = new();
    private static readonly ConditionalWeakTable<Exception, object> Injected = new();

    private readonly Scheduler scheduler;
    private readonly Play? play;
    private readonly Fault[] faults;
    private readonly ConcurrentQueue<Action> posted = [];
    private readonly List<Fallible> callsInFlight = [];
    private int refusals;

    public Act(Scheduler scheduler, Play? play, Fault[] faults)
    {
        (this.scheduler, this.play, this.faults) = (scheduler, play, faults);
        if (play is not null) play.Tick.Act = this;
        SetWaitNotificationRequired();
    }

    /// <summary>The one whose code is running, on any thread.</summary>
    public static Act? Ambient => Flowing.Value;

    public string Name => play?.Verb ?? (play is null ? "a timer" : "the end of a tick");

    public bool IsAction => play?.Verb is not null;

    public bool HasEnded { get; private set; }

    /// <summary>Which hold of this life it is in, or 0.</summary>
    public int Hold { get; set; }

    public bool IsStopped { get; private set; }

    public bool IsPaused => Hold > 0 || IsStopped;

    public bool MayPause => faults.Any(fault => fault.Do != "fail");

    /// <summary>It waits for something that only a later tick can bring.</summary>
    public bool IsParked { get; set; }

    public List<Strand> Strands { get; } = [];

    public List<string> Calls { get; } = [];

    /// <summary>Whether its calls of stores are fault points, or are refused.</summary>
    public bool MeetsFaults => scheduler.HasEnded || (play is not null && !HasEnded);

    public Fallible? StoreInCall
    {
        get
        {
            lock (callsInFlight) return callsInFlight.LastOrDefault();
        }
    }

    public bool HasWork => !posted.IsEmpty;

    /// <summary>Whether the library threw the error, or one that it wraps.</summary>
    public static bool IsItsOwn(Exception? error) => error is not null &&
        (error is LifeEndedException || Injected.TryGetValue(error, out _) ||
            (error is AggregateException all ? all.InnerExceptions.Any(IsItsOwn) : IsItsOwn(error.InnerException)));

    public void Begin(Func<ValueTask<string?>> work) => Post(_ => _ = PlayToItsEnd(work), null);

    public override void Post(SendOrPostCallback work, object? state)
    {
        posted.Enqueue(() => work(state));
        scheduler.NotePost(this);
    }

    public Action? TakeWork() => posted.TryDequeue(out var work) ? () => Run(work) : null;

    public override int Wait(IntPtr[] waitHandles, bool waitAll, int millisecondsTimeout)
    {
        var (waited, result) = (Stopwatch.StartNew(), WaitHandle.WaitTimeout);
        if (Strand.Current is { } strand) strand.SuspendUntil(() => IsOver(0));
        else if (!scheduler.IsOnItsThread) return WaitHelper(waitHandles, waitAll, millisecondsTimeout);
        else
        {
            // The rule may be blocking on a task of its own, which needs this very thread.
            while (!IsOver(HasWork ? 0 : 1)) TakeWork()?.Invoke();
        }
        return result;

        bool IsOver(int milliseconds) =>
            (result = WaitHelper(waitHandles, waitAll, milliseconds)) != WaitHandle.WaitTimeout ||
            (millisecondsTimeout != Timeout.Infinite && waited.ElapsedMilliseconds >= millisecondsTimeout) ||
            (scheduler.IsGivingUp ? throw new LifeEndedException() : false);
    }

    public void Fail(Exception error)
    {
        if (error is AggregateException { InnerExceptions: [var only] }) Fail(only);
        else if (scheduler.HasEnded) return;
        else if (IsAction && (error is RejectedException || IsItsOwn(error))) play!.Tick.NoteRejection(error is RejectedException ? error.Message : Failed);
        else if (!IsItsOwn(error)) scheduler.Crash(error);
    }

    public void AwaitTurnOnItsThread()
    {
        if (Strand.Current is not null && Ambient == this && !HasEnded && !IsPaused) Block(Turn());
    }

    public object? Call(Fallible store, string place, Func<object?> call)
    {
        Block(Turn());
        var number = Arrive(place);
        Block(Pause(number, after: false));
        Strike(store, number, after: false);
        object? result;
        using (new Flight(this, store)) result = call();
        Block(Turn());
        Block(Pause(number, after: true));
        Strike(store, number, after: true);
        return result;
    }

    public async Task<T> CallAsync<T>(Fallible store, string place, Func<Task<T>> call)
    {
        await Turn();
        var number = Arrive(place);
        await Pause(number, after: false);
        Strike(store, number, after: false);
        T result;
        using (new Flight(this, store)) result = await call();
        await Turn();
        await Pause(number, after: true);
        Strike(store, number, after: true);
        return result;
    }

    public void RefuseIfLifeHasEnded()
    {
        if (!scheduler.HasEnded) return;
        if (++refusals > MostRefusals) Block(new TaskCompletionSource<bool>().Task);
        throw new LifeEndedException();
    }

    private async Task PlayToItsEnd(Func<ValueTask<string?>> work)
    {
        Flowing.Value = this;
        try
        {
            if (await work() is { } reason && !scheduler.HasEnded) play!.Tick.NoteRejection(reason);
        }
        catch (Exception error)
        {
            Fail(error);
        }
        HasEnded = true;
    }

    private void Run(Action work)
    {
        var before = Current;
        SetSynchronizationContext(this);
        try
        {
            work();
        }
        catch (Exception error)
        {
            Fail(error);
        }
        finally
        {
            SetSynchronizationContext(before);
        }
    }

    /// <summary>Completes when the scheduler next lets this act go on.</summary>
    private Task Turn()
    {
        if (scheduler.HasEnded) return refusals < MostRefusals ? Task.CompletedTask : new TaskCompletionSource<bool>().Task;
        if (!IsPaused && (scheduler.Turn == this || scheduler.IsOnItsThread)) return Task.CompletedTask;
        var turn = new TaskCompletionSource<bool>();
        Post(_ => turn.SetResult(true), null);
        return turn.Task;
    }

    private void Block(Task turn)
    {
        if (turn.IsCompleted) return;
        if (Strand.Current is { } strand) strand.SuspendUntil(() => turn.IsCompleted);
        else if (!scheduler.IsOnItsThread) Background.Block(turn);
    }

    private int Arrive(string place)
    {
        RefuseIfLifeHasEnded();
        lock (Calls)
        {
            Calls.Add(place);
            return Calls.Count;
        }
    }

    private bool Has(string fault, int number, bool after) => Array.Exists(faults, each => (each.Do, each.Call, each.After) == (fault, number, after));

    private Task Pause(int number, bool after)
    {
        if (scheduler.HasEnded) return Task.CompletedTask;
        if (Has("stop", number, after)) IsStopped = true;
        else if (IsAction && Has("hold", number, after)) Hold = scheduler.NextHold();
        return IsPaused ? Turn() : Task.CompletedTask;
    }

    private void Strike(Fallible store, int number, bool after)
    {
        RefuseIfLifeHasEnded();
        if (!Has("fail", number, after)) return;
        var error = store.NewError();
        Injected.AddOrUpdate(error, this);
        throw error;
    }

    private sealed class Flight : IDisposable
    {
        private readonly (List<Fallible> Calls, Fallible Store) flight;

        public Flight(Act act, Fallible store)
        {
            flight = (act.callsInFlight, store);
            lock (flight.Calls) flight.Calls.Add(store);
        }

        public void Dispose()
        {
            lock (flight.Calls) flight.Calls.Remove(flight.Store);
        }
    }
}
