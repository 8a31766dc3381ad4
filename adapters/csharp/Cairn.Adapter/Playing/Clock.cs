namespace Cairn;

/// <summary>
/// A run's time. It begins at 2030-01-01T00:00:00Z and moves one tick with each step. Its timers fire in order, within the
/// step that they fall in. On .NET 8 it is a TimeProvider.
/// </summary>
public sealed partial class Clock
{
    private static readonly DateTimeOffset Beginning = new(2030, 1, 1, 0, 0, 0, TimeSpan.Zero);

    /// <summary>The next to fire is the last.</summary>
    private readonly List<Alarm> alarms = [];
    private long elapsed;

    internal Clock(TimeSpan tickLength, long ticks)
    {
        if (tickLength <= TimeSpan.Zero) throw new InvalidOperationException("TickLength must be more than zero");
        (TickLength, elapsed) = (tickLength, tickLength.Ticks * ticks);
    }

    public DateTimeOffset Now => Beginning + Elapsed;

    public TimeSpan Elapsed => new(elapsed);

    [field: NonSerialized]
    internal TimeSpan TickLength { get; }

    /// <summary>Calls the action after a while, and again at each period if there is one, until the result is disposed of.</summary>
    public IDisposable After(TimeSpan delay, Action action, TimeSpan? period = null) => Set(Call, action, delay, period ?? Timeout.InfiniteTimeSpan);

    public Task Delay(TimeSpan delay)
    {
        var sleep = new TaskCompletionSource<bool>();
        Set(Wake, sleep, delay, Timeout.InfiniteTimeSpan);
        return sleep.Task;
    }

    internal bool IsAwaitedBy(Act act)
    {
        lock (this) return alarms.Exists(alarm => alarm.Owner == act);
    }

    /// <summary>Moves to the next alarm and takes it, unless that comes after the limit.</summary>
    internal Alarm? TakeNext(TimeSpan limit)
    {
        lock (this)
        {
            if (alarms is not [.., var next] || next.Due > limit.Ticks) return null;
            alarms.RemoveAt(alarms.Count - 1);
            elapsed = next.Due;
            if (next.Period > 0) Schedule(next, new(next.Period));
            return next;
        }
    }

    internal void MoveTo(TimeSpan time) => elapsed = time.Ticks;

    internal void Cancel(Alarm alarm)
    {
        lock (this) alarms.Remove(alarm);
    }

    internal void Schedule(Alarm alarm, TimeSpan delay)
    {
        lock (this)
        {
            alarm.Due = elapsed + Math.Min(Math.Max(delay.Ticks, 0), long.MaxValue - elapsed);
            alarms.Insert(alarms.FindLastIndex(other => other.Due > alarm.Due) + 1, alarm);
        }
    }

    private static void Call(object? action) => ((Action)action!)();

    private static void Wake(object? sleep) => ((TaskCompletionSource<bool>)sleep!).SetResult(true);

    private Alarm Set(TimerCallback callback, object? state, TimeSpan delay, TimeSpan period)
    {
        var alarm = new Alarm(this, callback, state);
        alarm.Change(delay, period);
        return alarm;
    }
}

internal sealed partial class Alarm(Clock clock, TimerCallback callback, object? state) : IDisposable
{
    private bool disposed;

    public long Due { get; set; }

    public long Period { get; private set; }

    [field: NonSerialized]
    public Act? Owner { get; private set; }

    /// <summary>Whether it only completes a task, and calls none of the game's code by itself.</summary>
    public bool OnlyWakes => state is not Action && !Code.IsGames(callback.Method.Module.Assembly);

    public bool Change(TimeSpan dueTime, TimeSpan period)
    {
        clock.Cancel(this);
        (Period, Owner) = (period.Ticks, OnlyWakes ? Act.Ambient : null);
        if (!disposed && dueTime != Timeout.InfiniteTimeSpan) clock.Schedule(this, dueTime);
        return !disposed;
    }

    public void Fire() => callback(state);

    public void Dispose()
    {
        disposed = true;
        clock.Cancel(this);
    }
}
