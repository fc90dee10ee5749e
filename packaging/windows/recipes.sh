# shellcheck shell=bash disable=SC2154,SC2034
# How build-libraries builds each source package, in its folder. Only what Goldbar links is built. Where a project's
# configure script takes longer than its code, its answers for mingw-w64 are written down here instead.

declare -ra first_libraries=(
  'gettext libffi pcre2 glib2.0'
  'sqlite3 json-c xxhash bzip2 xz-utils libzstd libarchive pixman libpng1.6 fribidi'
)
declare -ra libraries_on_glib=(harfbuzz 'cairo libxml2')
declare -ra last_libraries=(pango1.0 capstone)
declare -ra window_libraries=(libevtx gdk-pixbuf graphene libepoxy gtk4 libadwaita-1 gtksourceview5)
declare -ra glib_flags=("-I$prefix/include/glib-2.0" "-I$prefix/lib/glib-2.0/include")
declare -r without_checks='-DG_DISABLE_CAST_CHECKS -DG_DISABLE_ASSERT'

# Without iconv, as Goldbar's and GTK's texts are UTF-8 both in their catalogues and in use.
build_gettext() {
  cd gettext-runtime/intl
  sed -E "/IN_LIBGLOCALE/d; s/@HAVE_(POSIX_PRINTF|ASPRINTF|SNPRINTF|WPRINTF)@/1/g; s/@HAVE_[A-Z_]+@/0/g" \
    libgnuintl.in.h | tee libgnuintl.h >libintl.h
  {
    define ENABLE_NLS IN_LIBINTL IN_LIBRARY USE_WINDOWS_THREADS HAVE_ALLOCA HAVE_GETCWD HAVE_STDINT_H HAVE_UNISTD_H \
      HAVE_STDINT_H_WITH_UINTMAX HAVE_INTTYPES_H HAVE_LIMITS_H HAVE_STRDUP HAVE_STRTOUL HAVE_STRCASECMP HAVE_WCHAR_T \
      HAVE_MEMPCPY HAVE_POSIX_PRINTF HAVE_BUILTIN_EXPECT FLEXIBLE_ARRAY_MEMBER= 'LOCALEDIR=""' 'LOCALE_ALIAS_PATH=""' 'LIBDIR=""' \
      '_GL_INLINE=static inline' _GL_INLINE_HEADER_BEGIN= _GL_INLINE_HEADER_END= _GL_UNUSED= _GL_ATTRIBUTE_PURE= \
      _GL_ATTRIBUTE_FALLTHROUGH= _GL_ATTRIBUTE_MAYBE_UNUSED= HAVE_CONFIG_H WIN32_LEAN_AND_MEAN \
      SETLOCALE_NULL_ALL_MTSAFE SETLOCALE_NULL_ONE_MTSAFE
    grep '^#define __libc_' ../config.h.in
  } >config.h
  compile -O1 -I. -DHAVE_CONFIG_H -- bindtextdom.c {dc,d,,dci,dcn,dn,n}gettext.c finddomain.c hash-string.c \
    loadmsgcat.c localealias.c textdomain.c l10nflist.c explodename.c plural.c plural-exp.c langprefs.c localename.c \
    log.c setlocale.c setlocale_null.c version.c intl-compat.c windows-{mutex,once,recmutex,rwlock}.c
  link_shared intl
  put_headers . libintl.h
  cp COPYING.LIB ../..
}

build_libffi() {
  sed 's/@TARGET@/X86_WIN64/; s/@HAVE_LONG_DOUBLE@/1/; s/@FFI_EXEC_TRAMPOLINE_TABLE@/0/' include/ffi.h.in >include/ffi.h
  define HAVE_ALLOCA HAVE_MEMCPY STDC_HEADERS HAVE_STDINT_H HAVE_LONG_DOUBLE HAVE_AS_CFI_PSEUDO_OP \
    'FFI_HIDDEN_SYMBOL(name)=' >fficonfig.h
  printf '#ifdef LIBFFI_ASM\n#define FFI_HIDDEN(name)\n#else\n#define FFI_HIDDEN\n#endif\n' >>fficonfig.h
  compile -O1 -I. -Iinclude -Isrc/x86 -- src/{prep_cif,types,closures,tramp,x86/ffiw64}.c src/x86/win64.S
  link_static ffi
  put_headers . include/ffi.h src/x86/ffitarget.h
  describe libffi -lffi
}

build_pcre2() {
  cp src/config.h.generic src/config.h
  cp src/pcre2.h.generic src/pcre2.h
  cp src/pcre2_chartables.c.dist src/pcre2_chartables.c
  # shellcheck disable=SC2046
  compile -O1 -DHAVE_CONFIG_H -DPCRE2_CODE_UNIT_WIDTH=8 -DPCRE2_STATIC -DSUPPORT_UNICODE -DSUPPORT_JIT -DHAVE_MEMMOVE \
    -- $(ls src/pcre2_*.c | grep -vE 'dftables|fuzz|jit_(match|misc|test)|printint|ucptables|convert|serialize|substitute')
  link_static pcre2-8
  put_headers . src/pcre2.h
  describe libpcre2-8 -lpcre2-8 -DPCRE2_STATIC
}

build_glib2_0() {
  # zlib is the distribution's own build for mingw-w64.
  echo 1.2 >"$PWD.zlib.version"
  (PWD=$PWD.zlib && describe zlib "/usr/$host/lib/libz.a")
  # Hash tables and strings are in every import's inner loops; GObject and GIO are not.
  grep -q "'-O2'" glib/meson.build || sed -i "s/^glib_c_args = \[/&'-O2', /" glib/meson.build
  # GIO would read all file associations from the registry as each program starts. It then does so when it is asked.
  sed -i '/gio_win32_appinfo_init (FALSE);/d' gio/giomodule.c
  with_meson 1 '\.dll|gspawn-win64-helper' -Dtests=false -Dnls=enabled -Dglib_debug=disabled -Dlibelf=disabled
  # With warnings off, its check takes an attribute for supported that GCC ignores here.
  sed -i '/define G_HAVE_GNUC_VISIBILITY/d' "$prefix/lib/glib-2.0/include/glibconfig.h"
  # The tools that run during a build are the machine's own.
  sed -i -E '/^(glib_|gobject_query|gio=|gio_query|gdbus|gresource|gsettings)/s|\$\{bindir\}/||' \
    "$prefix"/lib/pkgconfig/{glib,gio}-2.0.pc
}

build_sqlite3() {
  mkdir -p out
  make -C out -f ../Makefile.linux-gcc TOP=.. sqlite3.c
  compile -O1 -DSQLITE_OMIT_LOAD_EXTENSION -DSQLITE_ENABLE_MATH_FUNCTIONS -DSQLITE_ENABLE_COLUMN_METADATA \
    -DSQLITE_LIKE_DOESNT_MATCH_BLOBS -DSQLITE_MAX_VARIABLE_NUMBER=250000 -- out/sqlite3.c
  link_shared sqlite3
  put_headers . out/sqlite3.h
  describe sqlite3 -lsqlite3
}

# The parser, the tree, the reader and the writer. It has no code that could reach the network.
build_libxml2() {
  local -r version=$(sed -E 's/[^0-9.].*//' "$PWD.version")
  sed -E "s/@VERSION@/$version/; s/@LIBXML_VERSION_NUMBER@/$(awk -F. '{ print $1 * 10000 + $2 * 100 + $3 }' <<<"$version")/
    s/@WITH_(THREADS|TREE|OUTPUT|PUSH|READER|WRITER|SAX1|ICONV)@/1/; s/@WITH_[A-Z0-9_]+@/0/; s/@[A-Z_]+@//" \
    include/libxml/xmlversion.h.in >include/libxml/xmlversion.h
  define HAVE_{CTYPE,STDARG,MALLOC,ERRNO,STDINT,STDLIB,LIMITS,FLOAT,MATH,TIME,FCNTL,SYS_STAT,STRING,UNISTD}_H HAVE_STAT \
    HAVE_VA_COPY HAVE_WIN32_THREADS HAVE_RAND HAVE_SRAND HAVE_TIME ICONV_CONST=const WIN32_LEAN_AND_MEAN >config.h
  # GLib has an iconv for Windows.
  cat >include/libxml/iconv.h <<END
#include <stddef.h>
#include <glib.h>
#define iconv_t GIConv
#define iconv_open g_iconv_open
#define iconv_close g_iconv_close
#define iconv(handle, in, in_left, out, out_left) g_iconv (handle, (char **) (in), in_left, out, out_left)
END
  sed -i 's|<iconv.h>|<libxml/iconv.h>|' include/libxml/encoding.h
  compile -O1 -I. -Iinclude "${glib_flags[@]}" -DLIBXML_STATIC -- {SAX2,buf,chvalid,dict,encoding,entities,error,globals,hash,list}.c \
    {parser,parserInternals,threads,tree,uri,valid,xmlIO,xmlmemory,xmlreader,xmlsave,xmlstring,xmlwriter}.c
  link_static xml2
  put_headers libxml include/libxml/*.h
  describe libxml-2.0 -lxml2 -DLIBXML_STATIC glib-2.0
}

build_json_c() {
  define HAVE_{FCNTL,INTTYPES,LIMITS,LOCALE,STDARG,STDINT,STDLIB,STRING,STRINGS,SYS_STAT,SYS_TYPES,UNISTD}_H STDC_HEADERS \
    HAVE_{OPEN,REALLOC,SETLOCALE,SNPRINTF,STRCASECMP,STRDUP,STRERROR,STRNCASECMP,VASPRINTF,VSNPRINTF,VPRINTF} \
    HAVE_{STRTOLL,STRTOULL,ATOMIC_BUILTINS} HAVE_DECL_{INFINITY,ISINF,ISNAN,NAN} SIZEOF_{INT,LONG}=4 \
    SIZEOF_{INT64_T,LONG_LONG,SIZE_T,SSIZE_T}=8 json_c_strtoll=strtoll json_c_strtoull=strtoull >config.h
  define JSON_C_HAVE_INTTYPES_H >json_config.h
  sed 's/@JSON_H_JSON_POINTER@/#include "json_pointer.h"/' json.h.cmakein >json.h
  compile -O2 -I. -D_GNU_SOURCE -DWIN32 -- {arraylist,debug,linkhash,printbuf,random_seed,strerror_override}.c json_*.c
  link_static json-c
  put_headers json-c json*.h {arraylist,debug,linkhash,printbuf}.h
  describe json-c -ljson-c "-I$prefix/include/json-c"
}

build_xxhash() {
  compile -O2 -U_X86INTRIN_H_INCLUDED -- xxhash.c
  link_static xxhash
  put_headers . xxhash.h xxh3.h
  describe libxxhash -lxxhash
}

build_bzip2() {
  compile -O1 -DBZ_NO_STDIO -- {blocksort,huffman,crctable,randtable,compress,decompress,bzlib}.c
  # Without stdio the library leaves this to its user; it is called only if the library itself is at fault.
  echo 'void bz_internal_error(int code) { __builtin_trap(); }' >internal-error.c
  compile -O1 -- internal-error.c
  link_static bz2
  put_headers . bzlib.h
}

# The decoders, and the encoder with which the tests write .7z files.
build_xz_utils() {
  cd src/liblzma
  define HAVE_{STDBOOL,STDINT,INTTYPES,STRING,LIMITS}_H HAVE_CHECK_{CRC32,CRC64,SHA256} HAVE_DECODERS HAVE__BOOL \
    HAVE_DECODER_{LZMA1,LZMA2,DELTA,X86,ARM,ARM64,ARMTHUMB,IA64,POWERPC,SPARC} HAVE_VISIBILITY=0 SIZEOF_SIZE_T=8 \
    HAVE_ENCODERS HAVE_ENCODER_LZMA1 HAVE_MF_{HC3,HC4,BT2,BT3,BT4} TUKLIB_FAST_UNALIGNED_ACCESS NDEBUG >config.h
  compile -O2 -DHAVE_CONFIG_H -DLZMA_API_STATIC -I. -I../common -I{api,common,check,lz,rangecoder,lzma,delta,simple} -- \
    check/{check,crc{32,64}_{fast,table},sha256}.c delta/delta_{common,decoder}.c lz/lz_decoder.c lzma/lzma{,2}_decoder.c \
    common/{{alone,block,block_header,filter,filter_flags,stream,stream_flags,vli}_decoder,block_util,common}.c \
    common/{filter_common,index_hash,stream_flags_common,vli_size,filter_encoder}.c lz/lz_encoder{,_mf}.c \
    lzma/{fastpos_table,lzma_encoder{,_presets,_optimum_{fast,normal}}}.c rangecoder/price_table.c \
    simple/{arm,arm64,armthumb,ia64,powerpc,simple_coder,simple_decoder,sparc,x86}.c
  link_static lzma
  put_headers . api/lzma.h
  put_headers lzma api/lzma/*.h
}

build_libzstd() {
  local -ra flags=(-DZSTD_DISABLE_ASM -DDYNAMIC_BMI2=0 -DZSTD_NO_INTRINSICS)
  # Only the higher levels use these, and they take longer to optimise than all the rest.
  compile -O0 -DZSTD_NO_INLINE "${flags[@]}" -- lib/compress/zstd_{double_fast,lazy,ldm,opt}.c
  compile -O2 "${flags[@]}" -- lib/{de,}compress/*.c \
    lib/common/{debug,entropy_common,error_private,fse_decompress,xxhash,zstd_common}.c
  link_static zstd
  put_headers . lib/{zstd,zstd_errors}.h
  describe libzstd -lzstd
}

build_libarchive() {
  {
    grep -vE '^#define (HAVE_PTHREAD_H|WINVER|_WIN32_WINNT)' contrib/android/config/windows_host.h
    define HAVE_{ZLIB,BZLIB,LZMA,ZSTD}_H HAVE_LIB{Z,BZ2,LZMA,ZSTD} LZMA_API_STATIC LIBARCHIVE_STATIC BZ_NO_STDIO \
      HAVE_DECL_{INT32_MAX,INT32_MIN,INTMAX_MAX,INTMAX_MIN,UINTMAX_MAX} HAVE_WMEMMOVE __LIBARCHIVE_CONFIG_H_INCLUDED
  } >config.h
  # Goldbar's names are UTF-8, which is no locale's code page in msvcrt.
  perl -0pi -e 's/^get_current_codepage\(void\)\n\{/$& return CP_UTF8;/m' libarchive/archive_string.c
  local -ra flags=(-O1 -I. -DHAVE_CONFIG_H)
  precompile libarchive/archive_platform.h "${flags[@]}"
  compile "${flags[@]}" -- libarchive/archive_{acl,check_magic,cmdline,cryptor,digest,hmac,options,ppmd7,ppmd8,random,rb}.c \
    libarchive/archive_{string,string_sprintf,util,virtual,windows,entry,entry_{sparse,xattr,stat,strmode}}.c \
    libarchive/archive_read{,_add_passphrase,_set_options,_open_{memory,fd,filename}}.c libarchive/filter_fork_windows.c \
    libarchive/archive_read_support_filter_{bzip2,gzip,none,program,xz,zstd}.c \
    libarchive/archive_read_support_format_{7zip,cab,empty,raw,tar,zip}.c \
    libarchive/archive_write{,_add_filter_{none,gzip},_open_{memory,fd,filename},_set_options,_set_passphrase}.c \
    libarchive/archive_write_set_format_{7zip,zip,ustar,raw}.c
  # Its one shared function lies in a file that would pull in every format.
  sed -n '/^#include/p; /^__archive_write_entry_filetype_unsupported/,/^}/p' libarchive/archive_write_set_format.c |
    sed 's/^__archive_write_entry/void &/' >libarchive/unsupported.c
  compile "${flags[@]}" -- libarchive/unsupported.c
  link_static archive
  put_headers . libarchive/archive{,_entry}.h
  describe libarchive "-larchive -lzstd -llzma -lbz2 -lbcrypt" -DLIBARCHIVE_STATIC zlib
}

build_pixman() {
  sed -E 's/@PIXMAN_VERSION_MAJOR@/0/; s/@PIXMAN_VERSION_MINOR@/'"$(cut -d. -f2 "$PWD.version")"'/; s/@[A-Z_]+@/0/g' \
    pixman/pixman-version.h.in >pixman/pixman-version.h
  # shellcheck disable=SC2046
  compile -O1 -U_X86INTRIN_H_INCLUDED -Ipixman -DPACKAGE=pixman -DUSE_SSE2 -DTLS=__thread -DHAVE_BUILTIN_CLZ -- \
    $(ls pixman/*.c | grep -vE 'arm-|mips-|mmx|ssse3|vmx|region\.c')
  link_static pixman-1
  put_headers . pixman/pixman{,-version}.h
}

build_libpng1_6() {
  cp scripts/pnglibconf.h.prebuilt pnglibconf.h
  compile -O1 -- png{,error,get,mem,pread,read,rio,rtran,rutil,set,trans,wio,write,wtran,wutil}.c
  link_shared png16 "/usr/$host/lib/libz.a"
  put_headers . png{,conf,libconf}.h
  describe libpng -lpng16
}

# Text goes through GDI, so neither FreeType nor fontconfig is needed.
build_cairo() {
  cd src
  define CAIRO_HAS_{{WIN32,IMAGE,MIME,OBSERVER,RECORDING,SVG,PDF}_SURFACE,{WIN32,USER}_FONT,{PNG,GOBJECT}_FUNCTIONS} \
    CAIRO_FEATURES_H >cairo-features.h
  define HAVE_{STDINT_H,UINT64_T,CXX11_ATOMIC_PRIMITIVES,WINDOWS_H} SIZEOF_{VOID_P,LONG_LONG,SIZE_T}=8 SIZEOF_{INT,LONG}=4 \
    WIN32_LEAN_AND_MEAN >config.h
  local -ra flags=(-O1 -I. -DHAVE_CONFIG_H -fcommon "${glib_flags[@]}")
  precompile cairoint.h "${flags[@]}"
  # shellcheck disable=SC2016,SC2046
  compile "${flags[@]}" -- ../util/cairo-gobject/*.c $(make -s -f Makefile.sources \
    --eval 'list: ; @echo $(sort $(foreach part,_ _png_ _svg_ _pdf_ _win32_ _win32_font_,$(cairo$(part)sources)))' list)
  link_shared cairo -lpixman-1 -lpng16 "/usr/$host/lib/libz.a" -lgobject-2.0 -lglib-2.0 -lgdi32 -lmsimg32
  put_headers . cairo{,-deprecated,-features,-svg,-pdf,-win32}.h ../cairo-version.h ../util/cairo-gobject/cairo-gobject.h
  cd ..
  local module
  for module in cairo cairo-{svg,pdf,png,win32,win32-font,gobject}; do describe "$module" -lcairo; done
}

build_fribidi() {
  sed -E 's/@SIZEOF_INT@/4/; s/@FRIBIDI_MSVC_BUILD_PLACEHOLDER@//; s/@[A-Z_]+@/1/g' lib/fribidi-config.h.in >lib/fribidi-config.h
  compile -O1 -Ilib -DFRIBIDI_LIB_STATIC -DHAVE_{STDLIB_H,STRING_H,STRINGIZE} -DSTDC_HEADERS -- lib/*.c
  link_static fribidi
  put_headers . lib/fribidi*.h
  describe fribidi -lfribidi -DFRIBIDI_LIB_STATIC
}

# HB_MINI leaves out Apple's font tables.
build_harfbuzz() {
  compile -O1 -fno-{exceptions,rtti,threadsafe-statics} -DHB_MINI -DHAVE_GLIB -DHB_NO_PRAGMA_GCC_DIAGNOSTIC \
    "${glib_flags[@]}" '-DHB_EXTERN=__declspec(dllexport) extern' -- src/harfbuzz.cc
  link_shared harfbuzz -lglib-2.0
  put_headers . src/hb*.h
  describe harfbuzz -lharfbuzz
}

build_pango1_0() {
  # A font that DirectWrite does not know, such as Wine's for messages, would give warnings and text of boxes.
  perl -0pi -e 's/if \(!(pango_font_description_get_family \(description\))\)/if (!description || !$1)/;
    s/(tmp_desc,\s+families\[i\]\);)\n/$1 pango_win32_font_map_fontset_add_fonts (fontmap, context, fonts, tmp_desc, "sans");\n/' \
    pango/pangowin32-fontmap.c
  with_meson 1 '\.dll' -D{introspection,fontconfig,libthai,xft,freetype}=disabled
}

build_capstone() {
  compile -O1 -Iinclude -DCAPSTONE_{HAS_X86,HAS_ARM64,USE_SYS_DYN_MEM,X86_ATT_DISABLE,SHARED} -- ./*.c arch/{X86,AArch64}/*.c
  link_shared capstone
  put_headers capstone include/capstone/*.h
  describe capstone -lcapstone "-I$prefix/include/capstone"
}

# With the author's other libraries, of which its source has copies. The reader's file is one that is deleted on closing.
build_libevtx() {
  local -ra parts=(lib{cerror,cdata,clocale,cnotify,csplit,una,cfile,cpath,bfio,fcache,fdata,fdatetime,fguid,fvalue,fwevt,fwnt})
  local -ra local_parts=("${parts[@]/#/-DHAVE_LOCAL_}")
  local -ra flags=(-O1 -Icommon -Iinclude "${parts[@]/#/-I}" "${local_parts[@]^^}" -DHAVE_{CONFIG_H,WINDOWS_H,LOCAL_LIBEVTX})
  define WIN32_LEAN_AND_MEAN >common/config.h
  sed -i 's/FILE_SHARE_READ | FILE_SHARE_WRITE/& | FILE_SHARE_DELETE/' libcfile/libcfile_file.c
  precompile common/common.h "${flags[@]}"
  # shellcheck disable=SC2046
  compile "${flags[@]}" -- $(find libevtx "${parts[@]}" -name '*.c')
  link_static evtx
  put_headers . include/libevtx.h
  put_headers libevtx include/libevtx/*.h
  describe libevtx -levtx
}

# GDI+ reads the JPEG screenshots of ETWController, and writes BMP for the clipboard.
build_gdk_pixbuf() {
  with_meson 1 'libgdk_pixbuf.*\.dll' -D{tiff,jpeg,introspection}=disabled -D{man,tests,installed_tests,gio_sniffing}=false \
    -Dbuiltin_loaders=png,windows -D{native_windows_loaders,relocatable}=true
}

build_graphene() {
  with_meson 2 '\.dll' -Dintrospection=disabled -D{tests,installed_tests}=false
}

build_libepoxy() {
  with_meson 1 '\.dll' -D{egl,glx}=no -D{x11,tests}=false
}

# Usage: add_pch FOLDER LINE HEADER...   Gives the library that starts at that line of meson.build a precompiled header.
add_pch() {
  mkdir -p "$1/pch"
  printf '#include <%s>\n' config.h "${@:3}" >"$1/pch/all-pch.h"
  grep -q all-pch "$1/meson.build" || sed -i "/$2/,/^ *)\$/ s|^\\( *\\)dependencies *:|\\1c_pch: 'pch/all-pch.h',\\n&|" "$1/meson.build"
}

# For make-icons.
keep_icons() { find "$1" -name '*-symbolic*.svg' -exec install -D -m 644 -t "$prefix/share/icon-sources" {} +; }

# Without libtiff and libjpeg. GTK passes a picture that it cannot read on to gdk-pixbuf.
build_gtk4() {
  if grep -q libtiff-4 meson.build; then
    perl -0pi -e 's/^(tiff|jpeg)_dep +=.*?true\)/$1_dep = []/gms' meson.build
    perl -0pi -e 's/gdk_content_register_(de)?serializer \([^;]*"image\/(tiff|jpeg)",[^;]*;//g' gdk/gdkcontent{,de}serializer.c
    local format
    for format in tiff jpeg; do
      cat >"gdk/loaders/gdk$format.c" <<END
#include "config.h"
#include "gdk${format}private.h"
GdkTexture *gdk_load_$format (GBytes *bytes, GError **error)
{ g_set_error_literal (error, GDK_TEXTURE_ERROR, GDK_TEXTURE_ERROR_UNSUPPORTED_FORMAT, "Built without $format"); return NULL; }
GBytes *gdk_save_$format (GdkTexture *texture) { return g_bytes_new (NULL, 0); }
END
    done
    # GTK reads the keyboard's layout from a DLL of Windows. Wine has none, so there the tables are made by asking.
    cat >>gdk/win32/gdkkeys-win32-impl.c <<'END'
#if !GDK_WIN32_COMPILE_FOR_WOW64
gboolean ask_for_layout (GdkWin32KeymapLayoutInfo *info)
{
  enum { N_KEYS = 255, N_LEVELS = 6, LAST_CHARACTER = 0x7ff };
  static VK_TO_BIT bits[] = { { VK_SHIFT, KBDSHIFT }, { VK_CONTROL, KBDCTRL }, { VK_MENU, KBDALT }, { 0 } };
  static struct { PVK_TO_BIT bits; WORD most; BYTE levels[8]; } modifiers =
    { bits, 7, { 0, 1, 2, 3, SHFT_INVALID, SHFT_INVALID, 4, 5 } };
  struct {
    KBDTABLES tables;
    VK_TO_WCHAR_TABLE lists[2];
    struct { BYTE key, attributes; WCHAR characters[N_LEVELS]; } keys[N_KEYS + 1];
  } *made = g_malloc0 (sizeof *made);

  for (int i = 0; i < N_KEYS; i++)
    {
      made->keys[i].key = i + 1;
      made->keys[i].attributes = g_ascii_isupper (i + 1) ? CAPLOK : 0;
      wmemset (made->keys[i].characters, WCH_NONE, N_LEVELS);
    }
  for (WCHAR character = LAST_CHARACTER; character >= ' '; character--)
    {
      const WORD found = VkKeyScanExW (character, info->handle);

      if (LOBYTE (found) != 0 && HIBYTE (found) <= modifiers.most && modifiers.levels[HIBYTE (found)] < N_LEVELS)
        made->keys[LOBYTE (found) - 1].characters[modifiers.levels[HIBYTE (found)]] = character;
    }
  made->lists[0] = (VK_TO_WCHAR_TABLE){ { (PVK_TO_WCHARS) made->keys }, N_LEVELS, sizeof made->keys[0] };
  made->tables = (KBDTABLES){ { (PMODIFIERS) &modifiers }, { made->lists } };
  info->tables = made;
  return TRUE;
}
#endif
END
    sed -i 's/if (\(info->file != NULL && load_layout_dll (keymap, info->file, info)\))/if ((\1) || ask_for_layout (info))/
      s/^#define GDK_MOD2_MASK.*/&\ngboolean ask_for_layout (GdkWin32KeymapLayoutInfo *info);/' gdk/win32/gdkkeys-win32.c
    add_pch gdk '^libgdk = ' gio/gio.h pango/pangocairo.h
    add_pch gsk '^libgsk = ' gdk/gdk.h graphene.h
    add_pch gtk '^libgtk_static = ' gtk/gtk.h
  fi
  extra_flags=$without_checks with_meson 1 'libgtk-4-1\.dll' -D{demos,build-examples,build-tests}=false \
    -D{introspection,media-gstreamer,print-cups,f16c}=disabled
  keep_icons gtk/icons
}

build_libadwaita_1() {
  add_pch src '^libadwaita = ' gtk/gtk.h
  extra_flags=$without_checks with_meson 1 '\.dll' -Dintrospection=disabled -D{vapi,tests,examples}=false
  keep_icons src/icons
}

# Its language files are those that we ship, so libxml2 need not be able to validate them.
build_gtksourceview5() {
  sed -i -E 's/xmlTextReaderRelaxNGValidate \([^)]*\)/0/' gtksourceview/*.c
  add_pch gtksourceview '^core_lib = ' gtk/gtk.h
  extra_flags=$without_checks with_meson 1 '\.dll' -Dintrospection=disabled -Dvapi=false
  local -r data=$prefix/share/gtksourceview-5
  install -D -m 644 -t "$data/language-specs" data/language-specs/language2.rng \
    data/language-specs/{def,c,chdr,cpp,cpphdr,csharp,d,fortran,fsharp,go,gtk-doc,objc,rust,swift,vbnet}.lang
  install -D -m 644 -t "$data/styles" data/styles/Adwaita{,-dark}.xml
}
