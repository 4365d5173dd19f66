import type { Language } from '../../syntax/index.js'

/** The names that a language owns. Renaming one would change what the code does. */
export interface Builtins {
  globals: ReadonlySet<string>
  members: ReadonlySet<string>
  /** Members that are the language's only where the code calls them; elsewhere they are fields like any other. */
  methods: ReadonlySet<string>
}

function names(list: string): Set<string> {
  return new Set(list.trim().split(/\s+/))
}

const none = new Set<string>()

const JS_TYPES = [Object, Array, String, Number, Date, RegExp, Map, Set, Promise, Function, URLSearchParams, DataView]

const javascript: Builtins = {
  globals:
    names(`Object Array String Number Boolean Symbol BigInt Date RegExp Map Set WeakMap WeakSet WeakRef Promise Proxy
    Reflect Function JSON Math Intl Error TypeError RangeError SyntaxError ReferenceError URIError AggregateError NaN Infinity
    undefined arguments parseInt parseFloat isNaN isFinite encodeURI decodeURI encodeURIComponent decodeURIComponent
    structuredClone ArrayBuffer DataView Uint8Array Uint16Array Uint32Array Int32Array Float32Array Float64Array Buffer URL
    URLSearchParams TextEncoder TextDecoder AbortController AbortSignal Request Response Headers FormData Blob File
    ReadableStream WebSocket Event CustomEvent HTMLElement fetch atob btoa crypto performance console process require module
    exports globalThis global window document navigator location history localStorage sessionStorage alert confirm setTimeout
    clearTimeout setInterval clearInterval setImmediate queueMicrotask requestAnimationFrame Record Partial Required Readonly
    ReadonlyArray ReadonlyMap ReadonlySet Pick Omit Exclude Extract NonNullable ReturnType Parameters Awaited Iterable Iterator
    AsyncIterable Generator`),
  members:
    names(`length size name message stack cause constructor prototype value done index groups lastIndex byteLength
    then toJSON toString valueOf default children current`),
  methods: new Set([
    ...JS_TYPES.flatMap(({ prototype }) => Object.getOwnPropertyNames(prototype)),
    ...names('next return throw union intersection difference json text preventDefault addEventListener'),
  ]),
}

const python: Builtins = {
  globals:
    names(`abs all any ascii bin bool bytearray bytes callable chr classmethod complex delattr dict dir divmod enumerate
    eval exec exit filter float format frozenset getattr globals hasattr hash hex id input int isinstance issubclass iter len
    list locals map max min next object oct open ord pow print property range repr reversed round set setattr slice sorted
    staticmethod str sum super tuple type vars zip Exception BaseException ArithmeticError AssertionError AttributeError
    ConnectionError EOFError EnvironmentError FileExistsError FileNotFoundError ImportError IndexError IOError KeyError
    KeyboardInterrupt LookupError MemoryError NameError NotImplemented NotImplementedError OSError OverflowError
    PermissionError RecursionError RuntimeError StopIteration SystemExit TimeoutError TypeError UnicodeDecodeError
    UnicodeEncodeError UnicodeError ValueError Warning DeprecationWarning UserWarning ZeroDivisionError`),
  members:
    names(`append appendleft clear copy count extend index insert pop popleft remove reverse sort fromkeys get items keys
    popitem setdefault update values add difference discard intersection isdisjoint issubset issuperset symmetric_difference
    union capitalize casefold center decode encode endswith expandtabs find format isalnum isalpha isascii isdecimal isdigit
    islower isnumeric isspace isupper is_integer join ljust lower lstrip partition removeprefix removesuffix replace rfind
    rindex rjust rpartition rsplit rstrip split splitlines startswith strip swapcase title translate upper zfill hex args read
    readline readlines write close group groups match search sub start end most_common isoformat strftime timestamp weekday
    total_seconds year month day days hour minute second seconds date time name value exists setter`),
  methods: none,
}

const go: Builtins = {
  globals:
    names(`append cap clear close complex copy delete len make max min new panic print println recover any bool byte
    comparable error float32 float64 int int8 int16 int32 int64 rune string uint uint8 uint16 uint32 uint64 uintptr init`),
  members:
    names(`Error String Len Less Swap Read Write Close Lock Unlock RLock RUnlock Add Sub Done Wait Err Unwrap Before After
    Equal Format Unix Seconds Header WriteHeader WriteString Scan Next Get Set Context MarshalJSON UnmarshalJSON ServeHTTP`),
  methods: none,
}

const rust: Builtins = {
  globals:
    names(`Option Some None Result Ok Err String Vec Box Self Clone Copy Debug Default Display Drop Eq PartialEq Ord
    PartialOrd Hash From Into Iterator IntoIterator AsRef Send Sync Sized Fn FnMut FnOnce ToString std core derive cfg allow
    print println eprint eprintln format write writeln vec panic assert assert_eq matches todo unreachable drop`),
  members:
    names(`new default from into clone len is_empty iter iter_mut into_iter next map map_err map_or filter filter_map
    flat_map flatten find position fold collect count sum min max min_by_key max_by_key any all take skip rev zip chain last
    first nth enumerate cloned copied unwrap unwrap_or unwrap_or_else unwrap_or_default expect ok err ok_or ok_or_else and_then
    or_else is_some is_none is_ok is_err push push_str pop insert remove get get_mut entry or_insert keys values contains
    contains_key extend retain clear drain truncate sort sort_by sort_by_key dedup reverse join split split_once
    split_whitespace lines chars bytes trim trim_start trim_end starts_with ends_with strip_prefix strip_suffix replace parse
    to_string to_owned to_vec to_lowercase to_uppercase to_str to_string_lossy to_path_buf as_str as_ref as_deref as_bytes
    exists is_dir is_file parent file_name display cmp fmt abs clamp lock send recv read write flush Item Output Error`),
  methods: none,
}

const java: Builtins = {
  globals:
    names(`Object String StringBuilder CharSequence Integer Long Double Float Boolean Character Byte Short Number Math
    System Thread Runnable Comparable Iterable Class Enum Override Deprecated Throwable Error Exception RuntimeException
    IllegalArgumentException IllegalStateException NullPointerException IndexOutOfBoundsException NumberFormatException
    UnsupportedOperationException InterruptedException List ArrayList Map HashMap Set HashSet Optional Collections Arrays java`),
  members:
    names(`length size isEmpty isBlank get getOrDefault set put putIfAbsent add addAll remove clear contains containsKey
    keySet values entrySet getKey getValue iterator hasNext next stream filter map sorted sort distinct limit skip count sum min
    max collect toList forEach findFirst anyMatch allMatch orElse orElseThrow isPresent equals equalsIgnoreCase hashCode toString
    compareTo charAt substring indexOf split trim strip replace matches startsWith endsWith toLowerCase toUpperCase append
    getMessage name close run`),
  methods: none,
}

const cpp: Builtins = {
  globals:
    names(`std NULL EOF errno stdin stdout stderr assert abort exit malloc calloc realloc free memcpy memmove memset memcmp
    strlen strcmp strncmp strcpy strncpy strcat strchr strstr strdup strtol atoi printf fprintf sprintf snprintf scanf puts
    fopen fclose fread fwrite open close read write remove rename time clock sleep abs fabs floor ceil round sqrt pow exp log
    sin cos min max sort swap move qsort isdigit isalpha isspace tolower toupper string vector map set FILE INT_MAX INT_MIN`),
  members:
    names(`size length empty begin end front back first second at data c_str push push_back emplace emplace_back pop
    pop_back top insert erase find count contains clear reserve resize substr append get reset value has_value what lock unlock`),
  methods: none,
}

/** For a language without a grammar here, where a keyword cannot be told from a name: the keywords of common ones. */
const unknown: Builtins = {
  globals:
    names(`if else elif elsif then fi end for foreach while until do done loop repeat switch case when default break
    continue return yield guard defer try catch finally throw throws raise rescue ensure begin function func fun fn def sub class
    struct enum interface protocol extension object module namespace package import export let var val const static public
    private protected internal override async await new init this self super true false null nil none void int string bool
    in is as not and or param echo print exit select insert update delete create alter drop table index from where set values
    into order group by limit join on exists primary key unique check references returns text integer count`),
  members: none,
  methods: none,
}

const BUILTINS: Record<Language, Builtins> = {
  javascript,
  typescript: javascript,
  tsx: javascript,
  python,
  go,
  rust,
  java,
  cpp,
}

export function builtinsOf(language: Language | undefined): Builtins {
  return language ? BUILTINS[language] : unknown
}
