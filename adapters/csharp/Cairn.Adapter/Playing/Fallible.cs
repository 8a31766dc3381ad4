using System.Collections.Concurrent;
using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Cairn;

/// <summary>
/// The edge of the game's process. While a verb or the end of a tick runs under cairn, each call that goes through it may
/// fail, be held or be stopped. On a live server it is only made. Make one before or in the game's start.
/// </summary>
public sealed class Fallible
{
    private static readonly ConcurrentDictionary<Type, Passage> Passages = [];

    private readonly Func<Exception>? error;

    /// <param name="error">Makes the error of a call that fails. By default it is an IOException.</param>
    /// <param name="isBlocked">Tells whether some call now waits for a lock in the store. It is asked while that call goes on.</param>
    public Fallible(Func<Exception>? error = null, Func<bool>? isBlocked = null)
    {
        (this.error, IsBlocked) = (error, isBlocked);
        IsInUse = true;
    }

    private delegate object? Passage(Crossing crossing);

    internal static bool IsInUse { get; private set; }

    internal Func<bool>? IsBlocked { get; }

    /// <summary>
    /// Gives an interface whose every method is a fault point, but for Dispose and accessors. Each disposable interface that
    /// one returns, such as a transaction, is wrapped too.
    /// </summary>
    public static T Wrap<T>(T store, Func<Exception>? error = null, Func<bool>? isBlocked = null) where T : class => typeof(T).IsInterface
        ? (T)FallibleProxy.Around(store, typeof(T), new(error, isBlocked))
        : throw new ArgumentException($"{typeof(T).Name} is no interface: name one, as in Fallible.Wrap<IStore>(store), or use new Fallible().Call");

    /// <summary>One fault point. If it returns a task, the call lasts until that ends.</summary>
    public T Call<T>(Func<T> call, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0) =>
        ActAtEdge is { } act ? (T)Cross(typeof(T), new(this, act, Places.Name(file, line), () => call(), (result, _) => result))! : call();

    /// <inheritdoc cref="Call{T}"/>
    public void Call(Action call, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0) => Call(
        () =>
        {
            call();
            return true;
        },
        file, line);

    internal static Act? ActAtEdge => Life.Served is not null && Act.Ambient is { MeetsFaults: true } act ? act : null;

    internal static object? Cross(Type returned, Crossing crossing) => Passages.GetOrAdd(returned, PassageFor)(crossing);

    internal Exception NewError() => error?.Invoke() ?? new IOException("cairn made this call fail");

    private static Passage PassageFor(Type returned)
    {
        if (returned == typeof(Task)) return OfTask;
        if (returned == typeof(ValueTask)) return crossing => new ValueTask(OfTask(crossing));
        var definition = returned.IsGenericType ? returned.GetGenericTypeDefinition() : null;
        var name = definition == typeof(Task<>) ? nameof(OfResult) : definition == typeof(ValueTask<>) ? nameof(OfValueResult) : null;
        return name is null
            ? crossing => crossing.Make(() => crossing.Wrap(crossing.Call(), returned))
            : (Passage)typeof(Fallible).GetMethod(name, BindingFlags.NonPublic | BindingFlags.Static)!
                .MakeGenericMethod(returned.GenericTypeArguments).CreateDelegate(typeof(Passage));
    }

    private static Task OfTask(Crossing crossing) => crossing.MakeAsync(async () =>
    {
        var begun = crossing.Call();
        await (begun as Task ?? ((ValueTask)begun!).AsTask());
        return true;
    });

    private static Task<T> OfResult<T>(Crossing crossing) => crossing.MakeAsync(async () =>
    {
        var begun = crossing.Call();
        return (T)crossing.Wrap(await (begun as Task<T> ?? ((ValueTask<T>)begun!).AsTask()), typeof(T))!;
    });

    [SuppressMessage("Performance", "CA1859", Justification = "A passage returns an object.")]
    [SuppressMessage("Reliability", "CA2012", Justification = "The caller unboxes it, and awaits it once.")]
    private static object OfValueResult<T>(Crossing crossing) => new ValueTask<T>(OfResult<T>(crossing));
}

/// <summary>One call of a store. Without an act, it is no fault point, and only its result is wrapped.</summary>
internal sealed record Crossing(Fallible Store, Act? Act, string Place, Func<object?> Call, Func<object?, Type, object?> Wrap)
{
    public object? Make(Func<object?> call) => Act is null ? call() : Act.Call(Store, Place, call);

    public Task<T> MakeAsync<T>(Func<Task<T>> call) => Act is null ? call() : Act.CallAsync(Store, Place, call);
}
