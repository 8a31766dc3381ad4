using System.Collections;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;

namespace Cairn;

/// <summary>How the player of a tick waits for a rule that is async.</summary>
internal enum Waiting
{
    Awaits,
    Blocks,

    /// <summary>Only a process that plays nothing else can tell what work a rule left running.</summary>
    BlocksForStrayWorkToo,

    /// <summary>The scheduler runs each piece of it, in its turn.</summary>
    IsScheduled,
}

/// <summary>A function of the game that plays an action, ends a tick or is its loop. It may be async.</summary>
internal sealed class Rule(Delegate function)
{
    private readonly bool returnsVoid = function.Method.ReturnType == typeof(void);
    private readonly bool isAsync = function.Method.IsDefined(typeof(AsyncStateMachineAttribute));
    private long lastingTimers;

    public bool IsAsync => isAsync || function.Method.ReturnType.GetMethod("GetAwaiter", Type.EmptyTypes) is not null;

    public ParameterInfo[] Parameters { get; } = function.Method.GetParameters();

    /// <summary>Plays it to its end, and returns the reason if it rejected. Any other error is thrown.</summary>
    public async ValueTask<string?> Play(object?[] values, Waiting waiting)
    {
        var strays = waiting == Waiting.BlocksForStrayWorkToo ? new StrayWork(lastingTimers) : null;
        var awaits = waiting is Waiting.Awaits or Waiting.IsScheduled;
        var call = new CallContext(awaits ? SynchronizationContext.Current : null);
        var isPlain = returnsVoid && !isAsync && strays is null;
        var returned = isPlain ? Call(values, call) : call.Enter(() => Call(values, call));
        var ended = returnsVoid && isAsync ? call.Idle : returned;
        if (awaits) await ended;
        else ended.Wait();
        lastingTimers = strays?.Finish(call) ?? 0;

        var errors = call.Close();
        if (errors.Find(error => error is not RejectedException) is { } crash) ExceptionDispatchInfo.Throw(crash);
        return errors.FirstOrDefault()?.Message;
    }

    private async Task Call(object?[] values, CallContext call)
    {
        try
        {
            var given = Invoke(function.Method, function.Target, values);
            while (AwaiterOf(given) is { } awaiter)
            {
                await Completion(awaiter);
                given = Invoke(awaiter.GetType().GetMethod("GetResult")!, awaiter);
            }
            if (given is IEnumerator or IAsyncDisposable && given.GetType().IsDefined(typeof(CompilerGeneratedAttribute)))
            {
                throw new NotSupportedException($"{function.Method.Name} is an iterator, whose body would never run");
            }
        }
        catch (Exception error)
        {
            call.Fail(error);
        }
    }

    private static object? Invoke(MethodInfo method, object? target, object?[]? values = null) =>
        method.Invoke(target, BindingFlags.DoNotWrapExceptions, null, values, null);

    // An engine's own kinds of task are awaitable by this pattern alone.
    private static INotifyCompletion? AwaiterOf(object? given) =>
        given?.GetType().GetMethod("GetAwaiter", Type.EmptyTypes) is { } method ? Invoke(method, given) as INotifyCompletion : null;

    private static Task Completion(INotifyCompletion awaiter)
    {
        if (awaiter.GetType().GetProperty("IsCompleted")!.GetValue(awaiter) is true) return Task.CompletedTask;
        var completed = new TaskCompletionSource<bool>();
        awaiter.OnCompleted(() => completed.SetResult(true));
        return completed.Task;
    }
}
