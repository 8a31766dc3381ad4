using System.Diagnostics;

namespace Cairn;

/// <summary>A thread for a piece of a rule that may have to pause. It runs only while the scheduler waits for it.</summary>
internal sealed class Strand
{
    private const int StackBytes = 8 << 20;

    [ThreadStatic]
    private static Strand? current;

    private readonly Thread thread;
    private State state = State.Suspended;
    private bool moved = true;

    public Strand(Action work)
    {
        thread = new(() => Run(work), StackBytes) { IsBackground = true, Name = "cairn action" };
        thread.Start();
    }

    private enum State
    {
        Suspended,
        Running,
        Ended,
    }

    public static Strand? Current => current;

    public bool HasEnded => state == State.Ended;

    /// <summary>As opposed to computing, or waiting in native code.</summary>
    public bool IsAsleep => (thread.ThreadState & System.Threading.ThreadState.WaitSleepJoin) != 0;

    /// <summary>Lets it run until it ends or suspends itself, or seems stuck where it cannot. Returns whether it got on.</summary>
    public bool Resume(Func<TimeSpan, bool> seemsStuck)
    {
        var waited = Stopwatch.StartNew();
        lock (this)
        {
            if (state == State.Suspended) Become(State.Running);
            while (state == State.Running && (Monitor.Wait(this, 1) || state != State.Running || !seemsStuck(waited.Elapsed))) { }
            (var result, moved) = (moved, false);
            if (state != State.Ended) return result;
        }
        thread.Join();
        return true;
    }

    /// <summary>Called on its own thread. It looks again each time that it is resumed.</summary>
    public void SuspendUntil(Func<bool> isReady)
    {
        // Under the rule's context, the waits below would come back here.
        var context = SynchronizationContext.Current;
        SynchronizationContext.SetSynchronizationContext(null);
        try
        {
            while (!isReady()) Suspend();
        }
        finally
        {
            moved = true;
            SynchronizationContext.SetSynchronizationContext(context);
        }
    }

    private void Run(Action work)
    {
        current = this;
        lock (this) AwaitResume();
        work();
        lock (this) Become(State.Ended);
    }

    private void Suspend()
    {
        lock (this)
        {
            Become(State.Suspended);
            AwaitResume();
        }
    }

    private void AwaitResume()
    {
        while (state == State.Suspended) Monitor.Wait(this);
    }

    private void Become(State next)
    {
        state = next;
        Monitor.PulseAll(this);
    }
}
