using System.Diagnostics;

namespace Cairn;

/// <summary>
/// Tells whether the thread pool and the real timers have nothing more to do for the game. Work that goes on past all
/// patience, such as a keep-alive, is not waited for again.
/// </summary>
internal static class Background
{
    private static readonly Stopwatch Busy = new();
    private static readonly List<Task> Blocking = [];
    private static readonly HashSet<string?> LeavingTimers = [];
    private static long lastingTimers, lastingJobs;

    /// <param name="endedRule">Its timers are not waited for, once it is known to leave some, as a timeout is left.</param>
    public static bool IsStill(string? endedRule = null)
    {
        // A job may set a timer and end between two of these readings, and a timer may start a job.
        var (timers, jobs) = (Platform.ActiveTimers, Jobs());
        (timers, jobs) = (Math.Max(timers, Platform.ActiveTimers), Math.Max(jobs, Jobs()));
        var (hasTimers, isOverdue) = (timers > lastingTimers && !LeavingTimers.Contains(endedRule), Busy.Elapsed > StrayWork.Patience);
        if (hasTimers && isOverdue && endedRule is not null) LeavingTimers.Add(endedRule);
        var isStill = isOverdue || (!hasTimers && jobs <= lastingJobs);
        if (isStill) (lastingTimers, lastingJobs) = (timers, jobs);
        if (isStill) Busy.Reset();
        else Busy.Start();
        return isStill;
    }

    /// <summary>The timers that are set when a step begins are not its work.</summary>
    public static void NoteStart() => lastingTimers = Platform.ActiveTimers;

    public static void NoteProgress() => Busy.Reset();

    /// <summary>Waits on a thread of the pool, which then is no sign of work.</summary>
    public static void Block(Task task)
    {
        lock (Blocking)
        {
            if (Thread.CurrentThread.IsThreadPoolThread) Blocking.Add(task);
        }
        task.Wait();
    }

    private static long Jobs()
    {
        lock (Blocking)
        {
            Blocking.RemoveAll(task => task.IsCompleted);
            return Math.Max(StrayWork.Jobs() - Blocking.Count, 0);
        }
    }
}
