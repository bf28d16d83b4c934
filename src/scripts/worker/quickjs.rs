//! QuickJS in an arena, which is copied once a script has loaded and copied back before each call.
//!
//! This is the only module with `unsafe`, and it runs only in worker processes. It rests on three invariants:
//!
//! 1. The runtime and its allocator keep all their state in the arena, whose address never changes. So copying an
//!    [`Image`] back restores both exactly.
//! 2. A [`Realm`] and its [`Value`]s live only within one call of `load` or `run`, which borrows the [`Engine`]. So none
//!    outlasts the heap that it points into.
//! 3. The reference behind a `Value` that has left this module is never given up, since the next restore reclaims
//!    them all. So no `Value` dangles.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::ffi::{CStr, c_int, c_void};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ptr::{NonNull, null_mut};

use rquickjs_sys::*;

const ARENA_BYTES: usize = 256 << 20;
const ALIGNMENT: usize = 16;
/// The least by which the arena's used part grows. It is small, since all of that part is copied for each call.
const GROWTH: usize = 8 << 10;

/// A function that a script can call.
pub(super) type Native = for<'r> fn(&Realm<'r>, &[Value<'r>]) -> f64;

/// The callbacks that QuickJS needs from the program around it.
pub(super) trait Host {
    const FUNCTIONS: &[(&CStr, Native)];
    /// Whether the running script should be stopped. QuickJS asks once in 10,000 steps.
    fn should_interrupt() -> bool;
    /// Ends the worker when the arena is full. QuickJS has crashed on failed allocations, so it never sees one.
    fn out_of_memory() -> !;
    /// Is called for every error that is made, if the script passes `onError` on as the hook of
    /// `Error.stackTraceLimit`.
    fn on_error();
    /// Counts pending promises: `change` is 1 for a new promise, and -1 for one that is fulfilled.
    fn count_promises(change: i64);
}

type Allocator = rlsf::Tlsf<'static, u64, u8, 64, 8>;

/// The allocator's state, which lies at the start of the arena.
#[repr(align(64))]
struct Heap {
    allocator: Allocator,
    /// The length of the arena's used part, from the start of this struct.
    used: usize,
    /// The bytes of all live blocks.
    live: usize,
    limit: usize,
}

/// A copy of the arena as it was when a script had loaded.
pub(super) struct Image {
    bytes: Box<[MaybeUninit<u8>]>,
    context: *mut JSContext,
    root: JSValue,
}

impl Image {
    pub(super) fn size(&self) -> usize {
        self.bytes.len()
    }
}

pub(super) struct Engine<H>(*mut Heap, PhantomData<H>);

impl<H: Host> Engine<H> {
    /// Makes the JavaScript engine. A process has only one, so that every image belongs to its arena.
    pub(super) fn new() -> Self {
        static IS_MADE: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(false);
        assert!(!IS_MADE.swap(true, std::sync::atomic::Ordering::Relaxed), "there is an engine already");
        let layout = Layout::from_size_align(ARENA_BYTES, align_of::<Heap>()).expect("the arena's layout is valid");
        // SAFETY: the layout is not empty. The block is never freed, and takes memory only where it is used.
        let arena = NonNull::new(unsafe { System.alloc(layout) }).expect("the system has room for the arena");
        Self(arena.as_ptr().cast(), PhantomData)
    }

    /// Starts an empty runtime, and keeps it as `set_up` leaves it. `run` passes on the value that `set_up` gives.
    pub(super) fn load<E>(
        &mut self,
        (memory, stack): (usize, usize),
        set_up: impl for<'r> FnOnce(&Realm<'r>, Value<'r>) -> Result<Value<'r>, E>,
    ) -> Result<Image, E> {
        let functions = JSMallocFunctions {
            js_calloc: Some(calloc::<H>),
            js_malloc: Some(malloc::<H>),
            js_free: Some(free),
            js_realloc: Some(realloc::<H>),
            js_malloc_usable_size: Some(usable_size),
        };
        let (heap, used) = (self.0, size_of::<Heap>() + GROWTH);
        // SAFETY: nothing points into the arena (2), so it can begin anew. No allocation fails, so no result is null.
        let realm = unsafe {
            heap.write(Heap { allocator: Allocator::new(), used, live: 0, limit: memory });
            let pool = NonNull::new_unchecked(heap.add(1).cast());
            (*heap).allocator.insert_free_block_ptr(NonNull::slice_from_raw_parts(pool, GROWTH));
            let runtime = JS_NewRuntime2(&functions, heap.cast());
            JS_SetInterruptHandler(runtime, Some(interrupt::<H>), null_mut());
            JS_SetPromiseHook(runtime, Some(on_promise::<H>), null_mut());
            JS_SetMaxStackSize(runtime, stack as _);
            Realm(JS_NewContext(runtime), PhantomData)
        };
        let root = set_up(&realm, realm.host_object::<H>())?.0;
        // SAFETY: no JavaScript is running, and the first `used` bytes lie within the arena.
        unsafe {
            let runtime = JS_GetRuntime(realm.0);
            JS_RunGC(runtime);
            // An image that is near its threshold would have every call collect.
            JS_SetGCThreshold(runtime, ((*heap).live * 5 / 4 + (1 << 20)) as _);
            Ok(Image { bytes: std::slice::from_raw_parts(heap.cast(), (*heap).used).into(), context: realm.0, root })
        }
    }

    /// Runs `work` on a script as it was loaded.
    pub(super) fn run<T>(
        &mut self,
        image: &Image,
        (memory, stack): (usize, usize),
        work: impl for<'r> FnOnce(&Realm<'r>, Value<'r>) -> T,
    ) -> T {
        // SAFETY: the image was taken from this arena, and nothing points into it (2). After the copy, its context and
        // root are valid again (1).
        unsafe {
            image.bytes.as_ptr().copy_to_nonoverlapping(self.0.cast(), image.bytes.len());
            (*self.0).limit = memory;
            JS_UpdateStackTop(JS_GetRuntime(image.context));
            JS_SetMaxStackSize(JS_GetRuntime(image.context), stack as _);
        }
        work(&Realm(image.context, PhantomData), Value(image.root, PhantomData))
    }
}

/// A marker that keeps `'r` from being shortened or lengthened, so that values of two realms cannot be mixed.
type Brand<'r> = PhantomData<fn(&'r ()) -> &'r ()>;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Value<'r>(JSValue, Brand<'r>);

/// A live JavaScript context. Each `Err` of its methods is the value that was thrown.
pub(super) struct Realm<'r>(*mut JSContext, Brand<'r>);

type Thrown<'r, T = Value<'r>> = Result<T, Value<'r>>;

impl<'r> Realm<'r> {
    fn checked(&self, value: JSValue) -> Thrown<'r> {
        // SAFETY: the context is live (2).
        unsafe {
            if JS_IsException(value) {
                return Err(Value(JS_GetException(self.0), PhantomData));
            }
        }
        Ok(Value(value, PhantomData))
    }

    /// An object with the host's functions, and `onError`.
    fn host_object<H: Host>(&self) -> Value<'r> {
        // Unlike a plain function, an instance of a class can be called when the stack is full.
        let (class_name, call) = (c"Hook".as_ptr(), Some(on_error::<H> as _));
        let class = JSClassDef { class_name, finalizer: None, gc_mark: None, call, exotic: null_mut() };
        // SAFETY: the context is live (2), and QuickJS calls a `generic_magic` function as a `JSCFunctionMagic`.
        unsafe {
            let (object, runtime, mut class_id) = (JS_NewObject(self.0), JS_GetRuntime(self.0), 0);
            let function = std::mem::transmute::<JSCFunctionMagic, JSCFunction>(Some(call_native::<H>));
            for (&(name, _), index) in H::FUNCTIONS.iter().zip(0..) {
                let kind = JSCFunctionEnum_JS_CFUNC_generic_magic;
                let function = JS_NewCFunction2(self.0, function, name.as_ptr(), 0, kind, index);
                JS_SetPropertyStr(self.0, object, name.as_ptr(), function);
            }
            JS_NewClass(runtime, JS_NewClassID(runtime, &mut class_id), &class);
            JS_SetPropertyStr(self.0, object, c"onError".as_ptr(), JS_NewObjectClass(self.0, class_id));
            Value(object, PhantomData)
        }
    }

    /// Runs a module and every job that it queues, and gives its exports; `None` if it awaits what never comes.
    pub(super) fn evaluate(&self, name: &CStr, source: &str) -> Thrown<'r, Option<Value<'r>>> {
        let (text, flags) = ([source.as_bytes(), b"\0"].concat(), JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY);
        // SAFETY: the context is live (2), and the text ends with the zero that QuickJS needs. The context keeps its
        // own reference to the module, beside the one that `JS_EvalFunction` takes.
        unsafe {
            let module = JS_Eval(self.0, text.as_ptr().cast(), source.len() as _, name.as_ptr(), flags as c_int);
            let promise = self.checked(JS_EvalFunction(self.0, self.checked(module)?.0))?.0;
            while self.has_jobs() {
                if JS_ExecutePendingJob(JS_GetRuntime(self.0), &mut null_mut()) < 0 {
                    self.checked(JS_EXCEPTION)?;
                }
            }
            let state = JS_PromiseState(self.0, promise);
            if state == JSPromiseStateEnum_JS_PROMISE_REJECTED {
                return Err(Value(JS_PromiseResult(self.0, promise), PhantomData));
            }
            let exports = || self.checked(JS_GetModuleNamespace(self.0, JS_VALUE_GET_PTR(module).cast()));
            (state == JSPromiseStateEnum_JS_PROMISE_FULFILLED).then(exports).transpose()
        }
    }

    pub(super) fn has_jobs(&self) -> bool {
        // SAFETY: the context is live (2).
        unsafe { JS_IsJobPending(JS_GetRuntime(self.0)) }
    }

    pub(super) fn get(&self, object: Value<'r>, name: &str) -> Thrown<'r> {
        let name = [name.as_bytes(), b"\0"].concat();
        // SAFETY: the context and the value are live (2, 3), and the name ends with a zero.
        self.checked(unsafe { JS_GetPropertyStr(self.0, object.0, name.as_ptr().cast()) })
    }

    pub(super) fn call(&self, function: Value<'r>, args: &[Value<'r>]) -> Thrown<'r> {
        // SAFETY: all are live (2, 3). A `Value` is laid out as a `JSValue`, and `JS_Call` only reads its arguments.
        self.checked(unsafe { JS_Call(self.0, function.0, JS_UNDEFINED, args.len() as c_int, args.as_ptr() as _) })
    }

    /// Calls a function with string arguments. The arguments and the answer are freed, so that many calls do not add
    /// up.
    pub(super) fn call_with_texts(&self, function: Value<'r>, texts: &[&str]) -> Thrown<'r, String> {
        // SAFETY: the context is live (2), and QuickJS copies the text.
        let string =
            |text: &&str| self.checked(unsafe { JS_NewStringLen(self.0, text.as_ptr().cast(), text.len() as _) });
        let args = texts.iter().map(string).collect::<Result<Vec<_>, _>>()?;
        let answer = self.call(function, &args)?;
        let text = self.text(answer).unwrap_or_default();
        for value in args.into_iter().chain([answer]) {
            // SAFETY: this function holds one reference to each, and none of them leaves it (3).
            unsafe { JS_FreeValue(self.0, value.0) };
        }
        Ok(text)
    }

    /// Converts a value to text as JavaScript's `String` does; `None` for `undefined`, and if that throws.
    pub(super) fn text(&self, value: Value<'r>) -> Option<String> {
        let mut length = 0;
        // SAFETY: the context and the value are live (2, 3). The bytes are copied before they are freed.
        unsafe {
            let bytes = (!JS_IsUndefined(value.0)).then(|| JS_ToCStringLen2(self.0, &mut length, value.0, false))?;
            let bytes = NonNull::new(bytes.cast_mut())?.as_ptr();
            let text = String::from_utf8_lossy(std::slice::from_raw_parts(bytes.cast(), length as usize)).into_owned();
            JS_FreeCString(self.0, bytes);
            Some(text)
        }
    }

    /// Converts a value to a number as JavaScript's `+` does; NaN if that throws.
    pub(super) fn number(&self, value: Value<'r>) -> f64 {
        let mut number = f64::NAN;
        // SAFETY: the context and the value are live (2, 3).
        unsafe { JS_ToFloat64(self.0, &mut number, value.0) };
        number
    }
}

unsafe extern "C" fn call_native<H: Host>(
    context: *mut JSContext,
    _: JSValue,
    count: c_int,
    args: *mut JSValue,
    index: c_int,
) -> JSValue {
    // SAFETY: QuickJS passes `count` values, which are live for this call. A `Value` is laid out as a `JSValue`.
    let args = if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(args.cast(), count as usize) } };
    let number = H::FUNCTIONS[index as usize].1(&Realm(context, PhantomData), args);
    // SAFETY: the context is live. Unlike `JS_NewFloat64` of the bindings, this keeps the sign of a zero.
    unsafe { JS_NewNumber(context, number) }
}

extern "C" fn on_error<H: Host>(
    _: *mut JSContext,
    _: JSValue,
    _: JSValue,
    _: c_int,
    _: *mut JSValue,
    _: c_int,
) -> JSValue {
    const FRAMES_IN_A_TRACE: f64 = 10.0;
    H::on_error();
    JS_NewFloat64(FRAMES_IN_A_TRACE)
}

extern "C" fn interrupt<H: Host>(_: *mut JSContext, _: *mut c_void) -> c_int {
    H::should_interrupt().into()
}

extern "C" fn on_promise<H: Host>(_: *mut JSContext, event: JSPromiseHookType, _: JSValue, _: JSValue, _: *mut c_void) {
    let is = |other| i64::from(event == other);
    H::count_promises(is(JSPromiseHookType_JS_PROMISE_HOOK_INIT) - is(JSPromiseHookType_JS_PROMISE_HOOK_RESOLVE));
}

/// Allocates a block, or resizes `block`. The limit is on live bytes, and gaps may take as much again.
unsafe extern "C" fn realloc<H: Host>(arena: *mut c_void, block: *mut c_void, size: size_t) -> *mut c_void {
    // SAFETY: QuickJS passes the heap that `load` gave it, and null or a live block of it. The allocator is given each
    // part of the arena once, directly after the part before, and never beyond the arena's end.
    unsafe {
        let (heap, size) = (&mut *arena.cast::<Heap>(), size as usize);
        heap.live -= usable_size(block) as usize;
        if size > heap.limit.saturating_sub(heap.live) {
            H::out_of_memory();
        }
        let layout = Layout::from_size_align_unchecked(size, ALIGNMENT);
        loop {
            let found = match NonNull::new(block.cast()) {
                Some(block) => heap.allocator.reallocate(block, layout),
                None => heap.allocator.allocate(layout),
            };
            if let Some(found) = found {
                heap.live += Allocator::allocation_usable_size(found);
                return found.as_ptr().cast();
            }
            let more = (size / 8).next_multiple_of(GROWTH).max(GROWTH);
            if heap.used + more > ARENA_BYTES.min(2 * heap.limit) {
                H::out_of_memory();
            }
            let start = NonNull::new_unchecked(arena.cast::<u8>().add(heap.used));
            heap.used += heap.allocator.append_free_block_ptr(NonNull::slice_from_raw_parts(start, more));
        }
    }
}

unsafe extern "C" fn malloc<H: Host>(arena: *mut c_void, size: size_t) -> *mut c_void {
    // SAFETY: QuickJS passes the heap that `load` gave it.
    unsafe { realloc::<H>(arena, null_mut(), size) }
}

unsafe extern "C" fn calloc<H: Host>(arena: *mut c_void, count: size_t, size: size_t) -> *mut c_void {
    let size = count.saturating_mul(size);
    // SAFETY: QuickJS passes the heap that `load` gave it, and `malloc` returns only with a block of that size.
    unsafe {
        let block = malloc::<H>(arena, size);
        block.cast::<u8>().write_bytes(0, size as usize);
        block
    }
}

unsafe extern "C" fn free(arena: *mut c_void, block: *mut c_void) {
    let Some(block) = NonNull::new(block.cast()) else { return };
    // SAFETY: QuickJS passes the heap that `load` gave it, and a live block of it.
    unsafe {
        let heap = &mut *arena.cast::<Heap>();
        heap.live -= Allocator::allocation_usable_size(block);
        heap.allocator.deallocate(block, ALIGNMENT);
    }
}

unsafe extern "C" fn usable_size(block: *const c_void) -> size_t {
    // SAFETY: QuickJS passes null or a live block.
    NonNull::new(block as *mut u8).map_or(0, |block| unsafe { Allocator::allocation_usable_size(block) } as _)
}

/// Closes every file but the three standard ones. Call it only where no other code will run again that owns one.
#[cfg(target_os = "linux")]
pub(super) fn close_inherited_files() {
    // SAFETY: a worker never returns to the program that opened them, so nothing uses or closes them later.
    unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) };
}
