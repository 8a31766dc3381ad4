namespace System.Runtime.CompilerServices;

/// <summary>The compiler marks init accessors with this class, which .NET Standard lacks.</summary>
internal static class IsExternalInit;
