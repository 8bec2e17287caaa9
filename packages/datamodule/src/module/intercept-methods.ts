type Method = (...args: unknown[]) => unknown;

/** Stands between the callers of a method and its `body`. */
export type Interceptor = (self: object, body: Method, args: unknown[]) => unknown;

/**
 * Gives a stand-in for `target` whose named methods go through interceptors, however a subclass defines them.
 * The wrappers are own properties, so `super` calls pass them by. A class field or an assignment would
 * overwrite an own property, and only a proxy can see that happen.
 */
export function interceptMethods<Target extends object>(
  target: Target,
  interceptors: ReadonlyMap<string | symbol, Interceptor>,
): Target {
  const wrap = (intercept: Interceptor, body: Method): Method => {
    return (...args) => intercept(self, body.bind(self), args);
  };
  const self = new Proxy(target, {
    defineProperty(_, name, descriptor) {
      const intercept = interceptors.get(name);
      if (!intercept || typeof descriptor.value !== 'function') return Reflect.defineProperty(target, name, descriptor);
      return Reflect.defineProperty(target, name, { ...descriptor, value: wrap(intercept, descriptor.value) });
    },
  });
  for (const name of interceptors.keys()) {
    const inherited: Method = (...args) => Object.getPrototypeOf(target)[name].apply(self, args);
    Object.defineProperty(self, name, { value: inherited, writable: true, configurable: true });
  }
  return self;
}
