using System.Collections.Concurrent;
using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Cairn;

/// <summary>
/// The tasks that a rule starts and does not await. .NET keeps no list of tasks, so they are known by the timers and the
/// threads of the pool that they use.
/// </summary>
/// <param name="lastingTimers">How many the rule is known to leave, as a timeout that never fires is left.</param>
internal sealed class StrayWork(long lastingTimers)
{
    /// <summary>Some never end.</summary>
    public static readonly TimeSpan Patience = TimeSpan.FromSeconds(1);

    private static readonly ConcurrentQueue<Exception> Thrown = [], Unobserved = [];

    private readonly long timers = Platform.ActiveTimers + lastingTimers, jobs = Jobs();

    static StrayWork()
    {
        AppDomain.CurrentDomain.FirstChanceException += (_, thrown) => Thrown.Enqueue(thrown.Exception);
        TaskScheduler.UnobservedTaskException += (_, lost) => Unobserved.Enqueue(lost.Exception);
    }

    public static long Jobs()
    {
        var waiting = Platform.PendingJobs;
        ThreadPool.GetMaxThreads(out var most, out _);
        ThreadPool.GetAvailableThreads(out var free, out _);
        return waiting + most - free;
    }

    /// <summary>The errors of tasks that the game never looked at, since the last time.</summary>
    public static IEnumerable<Exception> LostErrors()
    {
        var mayBeLost = false;
        while (Thrown.TryDequeue(out var error)) mayBeLost |= !Act.IsItsOwn(error) && EndedInATask(error);
        if (mayBeLost)
        {
            // Only the finalizer of a task tells that nobody saw its error.
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
        while (Unobserved.TryDequeue(out var error))
        {
            if (!Act.IsItsOwn(error)) yield return error;
        }
    }

    /// <summary>Waits for them, and gives the call their lost errors. Returns the timers that last.</summary>
    public long Finish(CallContext call)
    {
        SpinWait.SpinUntil(() => IsOver() && !call.IsBusy, Patience);
        foreach (var error in LostErrors()) call.Fail(error);
        return lastingTimers + Math.Max(Platform.ActiveTimers - timers, 0);
    }

    private static bool EndedInATask(Exception error) =>
        new StackTrace(error).GetFrames() is [.., var last] && last.GetMethod()?.DeclaringType is { } type && !Code.IsOurs(type.Assembly) &&
        (typeof(IAsyncStateMachine).IsAssignableFrom(type) || type.Namespace == typeof(Task).Namespace);

    // A job may set a timer and end between two of these readings.
    private bool IsOver() => Platform.ActiveTimers <= timers && Jobs() <= jobs && Platform.ActiveTimers <= timers;
}
