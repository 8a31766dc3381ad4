namespace Cairn;

/// <summary>
/// Gathers the errors of one call of a rule, and follows the async void methods that it starts, which give no task to wait for.
/// Their work goes where it would have gone: to the caller's context, or else to the thread pool.
/// </summary>
internal sealed class CallContext : SynchronizationContext
{
    private readonly SynchronizationContext? outer;
    private readonly TaskCompletionSource<bool> idle = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly List<Exception> errors = [];
    private int unfinished;
    private bool closed;

    public CallContext(SynchronizationContext? outer)
    {
        this.outer = outer;
        if (outer is Act) SetWaitNotificationRequired();
    }

    public Task Idle => idle.Task;

    public bool IsBusy => Volatile.Read(ref unfinished) > 0;

    public Task Enter(Func<Task> work)
    {
        var before = Current;
        OperationStarted();
        SetSynchronizationContext(this);
        try
        {
            return work();
        }
        finally
        {
            SetSynchronizationContext(before);
            OperationCompleted();
        }
    }

    /// <summary>False if it comes too late to belong to the call.</summary>
    public bool Fail(Exception error)
    {
        lock (errors)
        {
            if (!closed) errors.AddRange(error is AggregateException { InnerException: not null } all ? all.Flatten().InnerExceptions : [error]);
            return !closed;
        }
    }

    public List<Exception> Close()
    {
        lock (errors) closed = true;
        return errors;
    }

    public override int Wait(IntPtr[] waitHandles, bool waitAll, int millisecondsTimeout) => outer!.Wait(waitHandles, waitAll, millisecondsTimeout);

    public override void OperationStarted() => Interlocked.Increment(ref unfinished);

    public override void OperationCompleted()
    {
        if (Interlocked.Decrement(ref unfinished) == 0) idle.TrySetResult(true);
    }

    public override void Post(SendOrPostCallback work, object? state)
    {
        OperationStarted();
        (outer ?? new()).Post(_ => Enter(() => Resume(work, state)), null);
    }

    private Task Resume(SendOrPostCallback work, object? state)
    {
        try
        {
            work(state);
        }
        catch (Exception error) when (Fail(error))
        {
        }
        OperationCompleted();
        return Task.CompletedTask;
    }
}
