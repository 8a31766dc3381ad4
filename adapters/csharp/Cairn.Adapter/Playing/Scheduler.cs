using System.Diagnostics;
using System.Runtime.ExceptionServices;

namespace Cairn;

/// <summary>
/// Plays rules that may sleep on the clock, be held at a call, or wait for one another. One has the turn at a time, and
/// keeps it until it is seen to be able to go no further.
/// </summary>
internal sealed class Scheduler(Clock? clock, bool isServed)
{
    /// <summary>Within a store that does not tell, a wait for a lock looks like a slow call.</summary>
    private static readonly TimeSpan Patience = TimeSpan.FromMilliseconds(500), PatienceWithNativeCode = TimeSpan.FromSeconds(2);

    /// <summary>Those that have not ended, oldest first, and those that have left work behind.</summary>
    private readonly List<Act> acts = [];
    private readonly HashSet<Act> postedTo = [];
    private readonly Stopwatch quiet = new();
    private volatile Act? turn;
    private Thread? thread;
    private Exception? crash;
    private TimeSpan endOfTick;
    private int holds;

    public Act? Turn => turn;

    public bool HasEnded { get; private set; }

    /// <summary>Its life has ended, and what still waits for a lock will never get it.</summary>
    public bool IsGivingUp { get; private set; }

    public bool IsOnItsThread => Thread.CurrentThread == thread;

    public bool IsBusy => acts.Count > 0;

    public bool IsPaused => acts.Exists(act => act.IsPaused);

    private bool IsStopped => acts.Exists(act => act.IsStopped);

    private IEnumerable<Act> Held => acts.Where(act => act.Hold > 0).OrderBy(act => act.Hold);

    /// <summary>Makes the state, which may start loops that sleep on the clock.</summary>
    public T Begin<T>(Func<T> start)
    {
        var made = default(T);
        endOfTick = TimeSpan.MinValue;
        Play(new(this, null, []), () => made = start());
        return made!;
    }

    /// <summary>Returns what the step's reply says of it.</summary>
    public object PlayStep(List<Play> rules, Fault[] faults, int? release)
    {
        var begun = rules.Select((rule, index) => new Act(this, rule, Array.FindAll(faults, fault => fault.Action == index))).ToList();
        endOfTick = clock is null ? default : clock.Elapsed + clock.TickLength;
        if (isServed) Background.NoteStart();
        if (release is { } oldest && Held.ElementAtOrDefault(oldest) is { } held) Finish(Release(held));
        foreach (var (act, rule) in begun.Zip(rules, (act, rule) => (act, rule)))
        {
            if (!act.IsAction) PassTheRestOfTheTick();
            if (!IsStopped) Play(act, () => rule.Run(rule.Tick, Waiting.IsScheduled));
        }
        return new
        {
            Calls = begun.Exists(act => act.Calls.Count > 0) ? begun.Select(act => act.Calls) : null,
            Waiting = IfAny(acts.Count(act => act.IsAction && !act.HasEnded)),
            Paused = IfAny(Held.Count()),
            Stopped = IsStopped ? true : (bool?)null,
        };
    }

    /// <summary>Unwinds each rule that is in play. Some can do so only once their stores are closed.</summary>
    public void End(Action closeStores)
    {
        HasEnded = true;
        acts.ForEach(act => act.Hold = 0);
        Unwind();
        closeStores();
        Unwind();
        IsGivingUp = true;
        Unwind();
    }

    public int NextHold() => Interlocked.Increment(ref holds);

    public void Crash(Exception error) => crash ??= error;

    public void NotePost(Act act)
    {
        lock (postedTo)
        {
            postedTo.Add(act);
            Monitor.Pulse(postedTo);
        }
    }

    private static int? IfAny(int count) => count > 0 ? count : null;

    private static Act Release(Act held)
    {
        held.Hold = 0;
        return held;
    }

    private void Play(Act act, Action work) => Play(act, () =>
    {
        work();
        return default(ValueTask<string?>);
    });

    private void Play(Act act, Func<ValueTask<string?>> work)
    {
        acts.Add(act);
        act.Begin(work);
        Finish(act);
    }

    /// <summary>An action's sleeps that end within the tick are over before the next action begins.</summary>
    private void Finish(Act act)
    {
        Settle(act);
        while (act.IsAction && !act.HasEnded && !act.IsPaused && FireNextAlarm()) { }
    }

    private void PassTheRestOfTheTick()
    {
        while (FireNextAlarm()) { }
        clock?.MoveTo(endOfTick);
    }

    private bool FireNextAlarm()
    {
        if (IsStopped || clock?.TakeNext(endOfTick) is not { } alarm) return false;
        Play(new(this, null, []), () =>
        {
            // With no context, a sleeper that has left its own goes on here and now, and not at some time in the pool.
            if (alarm.OnlyWakes) SynchronizationContext.SetSynchronizationContext(null);
            alarm.Fire();
        });
        return true;
    }

    /// <summary>Plays on until each act has ended, is paused, or needs time to pass.</summary>
    private void Settle(Act first)
    {
        (thread, turn) = (Thread.CurrentThread, first);
        var spin = default(SpinWait);
        while (!IsStopped && crash is null)
        {
            if (Advance(turn!)) spin.Reset();
            else if (isServed && !Background.IsStill(acts.Exists(IsStuck) ? null : first.Name)) spin.SpinOnce();
            else if (IsInSlowCall(turn!)) AwaitPost();
            else if (Advance(turn!) || AdvanceAny()) spin.Reset();
            else if (quiet.Elapsed < Platform.Doubt && acts.Exists(act => act.IsParked || IsStuck(act))) AwaitPost();
            else if (acts.Find(IsStuck) is not { } stuck) break;
            else if (acts.Exists(IsInSlowCall)) AwaitPost();
            else if (Held.FirstOrDefault() is { } held) turn = Release(held);
            else if (clock is not null && (isServed || acts.Exists(clock.IsAwaitedBy)) && stuck.Strands.Count == 0) stuck.IsParked = true;
            else AwaitPost();
        }
        if (isServed)
        {
            foreach (var error in StrayWork.LostErrors()) first.Fail(error);
        }
        acts.RemoveAll(act => act.HasEnded && act.Strands.Count == 0 && !act.HasWork && !act.IsPaused);
        if (Interlocked.Exchange(ref crash, null) is { } thrown) ExceptionDispatchInfo.Throw(thrown);
    }

    private bool IsStuck(Act act) => !act.HasEnded && !act.IsPaused && !act.IsParked && clock?.IsAwaitedBy(act) != true;

    private bool HasRival(Act act) => acts.Exists(other => other != act && !other.HasEnded);

    private bool IsInSlowCall(Act act) =>
        IsStuck(act) && !act.HasWork && act.StoreInCall is { } store && !(HasRival(act) && (store.IsBlocked?.Invoke() ?? quiet.Elapsed > Patience));

    /// <summary>For a thread that waits where its context is not told: in native code, in a sleep, or for any lock under Mono.</summary>
    private bool SeemsStuck(Act act, Strand strand, TimeSpan waited) =>
        HasEnded ? waited > Patience :
        !HasRival(act) ? false :
        act.StoreInCall?.IsBlocked is { } isBlocked ? isBlocked() :
        strand.IsAsleep ? waited > Patience : act.StoreInCall is not null && waited > PatienceWithNativeCode;

    private bool Advance(Act act)
    {
        if (act.IsPaused && !HasEnded) return false;
        var moved = act.Strands.Exists(strand => Resume(act, strand));
        if (!moved && act.TakeWork() is { } work)
        {
            moved = true;
            if (HasEnded || acts.Exists(each => !each.HasEnded && each.MayPause)) RunOnStrand(act, work);
            else work();
        }
        act.Strands.RemoveAll(strand => strand.HasEnded);
        if (!moved) return false;
        act.IsParked = false;
        quiet.Restart();
        if (isServed) Background.NoteProgress();
        return true;
    }

    private void RunOnStrand(Act act, Action work)
    {
        act.Strands.Add(new(work));
        Resume(act, act.Strands[^1]);
    }

    private bool Resume(Act act, Strand strand) => strand.Resume(waited => SeemsStuck(act, strand, waited));

    private bool AdvanceAny()
    {
        lock (postedTo)
        {
            acts.AddRange(postedTo.Where(act => act.HasWork && !acts.Contains(act)));
            postedTo.Clear();
        }
        var before = turn;
        foreach (var act in acts.Where(act => act != before))
        {
            if (Advance(turn = act)) return true;
        }
        turn = before;
        return false;
    }

    private void AwaitPost()
    {
        lock (postedTo)
        {
            if (!turn!.HasWork) Monitor.Wait(postedTo, 1);
        }
    }

    private void Unwind()
    {
        var spin = default(SpinWait);
        for (turn = null; acts.Exists(act => !act.HasEnded); turn = null)
        {
            if (AdvanceAny()) continue;
            if (Background.IsStill() && !AdvanceAny()) return;
            spin.SpinOnce();
        }
    }
}
