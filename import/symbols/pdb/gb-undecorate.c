/* A C++ symbol is "?", the name, its scopes from the innermost out, "@", and the type. A digit refers back to
 * one of the first ten names, or parameter types; each template's arguments count theirs afresh. Types are
 * parsed because templates hold them, and because a local scope holds the whole symbol of its function. */
#include "import/symbols/pdb/gb-undecorate.h"

#include <string.h>

#define N_REFERENCES 10
#define MAX_DEPTH 96
/* References to references can double the text at each step. */
#define MAX_TEXT_BYTES (4 << 20)

typedef struct
{
  const char *names[N_REFERENCES];
  const char *types[N_REFERENCES];
  guint n_names, n_types;
} References;

typedef struct
{
  const char *at;
  gboolean failed;
  guint depth;
  References references;
  GPtrArray *texts;
  gsize text_bytes;
} Parser;

/* The text on each side of the place where a declaration has its name. */
typedef struct
{
  const char *left, *right;
} Type;

typedef struct
{
  Type result;
  const char *convention, *parameters;
} Signature;

/* These names are made from the class's, or from the result's type. */
typedef enum
{
  NAME_PLAIN,
  NAME_CONSTRUCTOR,
  NAME_DESTRUCTOR,
  NAME_CONVERSION,
} NameKind;

static Type parse_type (Parser *parser);
static const char *parse_symbol (Parser *parser, gboolean is_nested);
static const char *parse_template (Parser *parser, NameKind *kind);

static const char *
fail (Parser *parser)
{
  parser->failed = TRUE;
  parser->at = "";
  return "";
}

static const char *
keep (Parser *parser, char *text)
{
  g_ptr_array_add (parser->texts, text);
  parser->text_bytes += strlen (text);
  return parser->text_bytes > MAX_TEXT_BYTES ? fail (parser) : text;
}

#define JOIN(parser, ...) keep (parser, g_strconcat (__VA_ARGS__, NULL))

static gboolean
skip (Parser *parser, const char *prefix)
{
  gsize length = strlen (prefix);
  gboolean is_there = strncmp (parser->at, prefix, length) == 0;

  parser->at += is_there ? length : 0;
  return is_there;
}

static gboolean
is_at (const Parser *parser, const char *letters)
{
  return *parser->at != '\0' && strchr (letters, *parser->at) != NULL;
}

static char
take (Parser *parser)
{
  if (*parser->at == '\0')
    return *fail (parser);
  return *parser->at++;
}

/* Takes a letter, and gives the text in the same place of @texts. */
static const char *
choose (Parser *parser, const char *letters, const char *const *texts)
{
  return is_at (parser, letters) ? texts[strchr (letters, take (parser)) - letters] : fail (parser);
}

/* A digit is 1 to 10. Other numbers are in hex with the digits A to P, up to "@". */
static guint64
parse_unsigned (Parser *parser)
{
  guint64 value = 0;

  if (g_ascii_isdigit (*parser->at))
    return take (parser) - '0' + 1;
  while (*parser->at >= 'A' && *parser->at <= 'P')
    value = value << 4 | (guint64) (take (parser) - 'A');
  if (!skip (parser, "@"))
    fail (parser);
  return value;
}

static const char *
parse_number (Parser *parser)
{
  const char *sign = skip (parser, "?") ? "-" : "";

  return keep (parser, g_strdup_printf ("%s%" G_GUINT64_FORMAT, sign, parse_unsigned (parser)));
}

static const char *
remember_name (Parser *parser, const char *name)
{
  References *references = &parser->references;

  for (guint i = 0; i < references->n_names; i++)
    if (g_str_equal (references->names[i], name))
      return name;
  if (references->n_names < N_REFERENCES)
    references->names[references->n_names++] = name;
  return name;
}

static const char *
parse_identifier (Parser *parser)
{
  const char *start = parser->at, *end = strchr (start, '@');

  if (g_ascii_isdigit (*start))
    {
      guint index = take (parser) - '0';

      return index < parser->references.n_names ? parser->references.names[index] : fail (parser);
    }
  if (end == NULL || end == start)
    return fail (parser);
  parser->at = end + 1;
  return remember_name (parser, keep (parser, g_strndup (start, end - start)));
}

static const char *
parse_operator (Parser *parser, NameKind *kind)
{
  static const char *const plain[] = { " new", " delete", "=",  ">>", "<<", "!", "==", "!=",  "[]",
                                       "->",   "*",       "++", "--", "-",  "+", "&",  "->*", "/",
                                       "%",    "<",       "<=", ">",  ">=", ",", "()", "~",   "^",
                                       "|",    "&&",      "||", "*=", "+=", "-=" };
  static const char *const extended[] = { "/=", "%=", ">>=", "<<=", "&=", "|=", "^=", " new[]", " delete[]" };
  static const char *const newer[] = { " co_await", "<=>" };
  static const char *const generated[] = {
    "vftable",
    "vbtable",
    "vcall",
    "local static guard",
    "vbase destructor",
    "vector deleting destructor",
    "default constructor closure",
    "scalar deleting destructor",
    "vector constructor iterator",
    "vector destructor iterator",
    "vector vbase constructor iterator",
    "virtual displacement map",
    "eh vector constructor iterator",
    "eh vector destructor iterator",
    "eh vector vbase constructor iterator",
    "copy constructor closure",
    "local vftable",
    "local vftable constructor closure",
    "placement delete closure",
    "placement delete[] closure",
  };

  if (is_at (parser, "01B"))
    {
      char code = take (parser);

      *kind = code == '0' ? NAME_CONSTRUCTOR : code == '1' ? NAME_DESTRUCTOR : NAME_CONVERSION;
      return "";
    }
  if (skip (parser, "__K"))
    return JOIN (parser, "operator \"\"", parse_identifier (parser));
  if (skip (parser, "__"))
    return JOIN (parser, "operator", choose (parser, "LM", newer));
  if (!skip (parser, "_"))
    return JOIN (parser, "operator", choose (parser, "23456789ACDEFGHIJKLMNOPQRSTUVWXYZ", plain));
  if (is_at (parser, "0123456UV"))
    return JOIN (parser, "operator", choose (parser, "0123456UV", extended));
  return JOIN (parser, "`", choose (parser, "789BDEFGHIJKLMNOSTXY", generated), "'");
}

static const char *
parse_own_name (Parser *parser, NameKind *kind)
{
  if (skip (parser, "?$"))
    return parse_template (parser, kind);
  return skip (parser, "?") ? parse_operator (parser, kind) : parse_identifier (parser);
}

static const char *
parse_scope (Parser *parser)
{
  NameKind kind = NAME_PLAIN;

  if (skip (parser, "?$"))
    return remember_name (parser, parse_template (parser, &kind));
  if (!g_str_has_prefix (parser->at, "?A") && skip (parser, "?"))
    {
      const char *block = parse_number (parser);
      const char *function = skip (parser, "?") ? parse_symbol (parser, TRUE) : fail (parser);

      return JOIN (parser, "`", function, "'::`", block, "'");
    }

  const char *name = parse_identifier (parser);

  return g_str_has_prefix (name, "?A") ? "`anonymous namespace'" : name;
}

/* Gives "outer::inner::". */
static const char *
parse_scopes (Parser *parser, const char **innermost)
{
  const char *path = "";

  while (!parser->failed && !skip (parser, "@"))
    {
      const char *scope = parse_scope (parser);

      if (innermost != NULL && *path == '\0')
        *innermost = scope;
      path = JOIN (parser, scope, "::", path);
    }
  return path;
}

static const char *
parse_class_name (Parser *parser)
{
  const char *name = parse_scope (parser);

  return JOIN (parser, parse_scopes (parser, NULL), name);
}

static const char *
parse_whole_type (Parser *parser)
{
  Type type = parse_type (parser);

  return JOIN (parser, type.left, type.right);
}

/* The letters after D are those of a pointer to a member. */
static const char *
parse_qualifiers (Parser *parser)
{
  static const char *const texts[] = { "", " const", " volatile", " const volatile",
                                       "", " const", " volatile", " const volatile" };

  return choose (parser, "ABCDQRST", texts);
}

/* __ptr64, __unaligned and __restrict, and the & or && of a method. */
static void
skip_modifiers (Parser *parser)
{
  while (is_at (parser, "EFIGH"))
    take (parser);
}

static const char *
parse_parameters (Parser *parser)
{
  References *references = &parser->references;
  const char *list = "";

  if (skip (parser, "X"))
    return "void";
  while (!parser->failed && !skip (parser, "@"))
    {
      const char *start = parser->at, *comma = *list != '\0' ? "," : "", *type;

      if (skip (parser, "Z"))
        return JOIN (parser, list, comma, "...");
      if (g_ascii_isdigit (*start))
        {
          guint index = take (parser) - '0';

          type = index < references->n_types ? references->types[index] : fail (parser);
        }
      else
        type = parse_whole_type (parser);
      if (!parser->failed && parser->at - start > 1 && references->n_types < N_REFERENCES)
        references->types[references->n_types++] = type;
      list = JOIN (parser, list, comma, type);
    }
  return list;
}

static Signature
parse_signature (Parser *parser, gboolean has_this)
{
  static const char *const conventions[] = { "__cdecl",     "__cdecl",    "__pascal",  "__pascal",
                                             "__thiscall",  "__thiscall", "__stdcall", "__stdcall",
                                             "__fastcall",  "__fastcall", "__clrcall", "__clrcall",
                                             "__vectorcall" };
  const char *qualifiers = "";
  Signature signature;

  if (has_this)
    {
      skip_modifiers (parser);
      qualifiers = parse_qualifiers (parser);
    }
  signature.convention = choose (parser, "ABCDEFGHIJMNQ", conventions);

  const char *result_qualifiers = skip (parser, "?") ? parse_qualifiers (parser) : "";

  signature.result = skip (parser, "@") ? (Type){ "", "" } : parse_type (parser);
  signature.result.left = JOIN (parser, signature.result.left, result_qualifiers);
  signature.parameters = JOIN (parser, "(", parse_parameters (parser), ")", qualifiers);
  if (skip (parser, "_E"))
    signature.parameters = JOIN (parser, signature.parameters, " noexcept");
  else if (!skip (parser, "Z"))
    fail (parser);
  return signature;
}

static Type
parse_pointer (Parser *parser, const char *mark)
{
  if (is_at (parser, "68"))
    {
      gboolean is_method = take (parser) == '8';
      const char *owner = is_method ? JOIN (parser, " ", parse_class_name (parser), "::") : "";
      Signature signature = parse_signature (parser, is_method);

      return (Type){ JOIN (parser, signature.result.left, " (", signature.convention, owner, mark),
                     JOIN (parser, ")", signature.parameters, signature.result.right) };
    }
  skip_modifiers (parser);

  gboolean is_member = is_at (parser, "QRST");
  const char *qualifiers = parse_qualifiers (parser);
  const char *owner = is_member ? JOIN (parser, parse_class_name (parser), "::") : "";
  Type target = parse_type (parser);
  gboolean is_array = *target.right == '[';

  /* A const pointer that is pointed to is marked twice. */
  if (g_str_has_suffix (target.left, qualifiers))
    qualifiers = "";

  return (Type){ JOIN (parser, target.left, qualifiers, is_array ? " (" : " ", owner, mark),
                 JOIN (parser, is_array ? ")" : "", target.right) };
}

static Type
parse_array (Parser *parser)
{
  const char *bounds = "";

  for (guint64 n = parse_unsigned (parser); n > 0 && !parser->failed; n--)
    {
      const char *bound = parse_number (parser);

      bounds = JOIN (parser, bounds, "[", g_str_equal (bound, "0") ? "" : bound, "]");
    }

  Type element = parse_type (parser);

  return (Type){ element.left, JOIN (parser, bounds, element.right) };
}

static const char *
parse_named_type (Parser *parser)
{
  static const char *const basic[] = {
    "signed char", "char",          "unsigned char", "short",  "unsigned short", "int", "unsigned int",
    "long",        "unsigned long", "float",         "double", "long double",    "void"
  };
  static const char *const extended[] = {
    "__int64", "unsigned __int64", "__int128",       "unsigned __int128", "bool",   "auto",
    "char8_t", "char16_t",         "decltype(auto)", "char32_t",          "wchar_t"
  };

  if (skip (parser, "T") || skip (parser, "U") || skip (parser, "V") || skip (parser, "W4") ||
      skip (parser, "$$Y") || skip (parser, "?"))
    return parse_class_name (parser);
  if (skip (parser, "$$T"))
    return "std::nullptr_t";
  return skip (parser, "_") ? choose (parser, "JKLMNPQSTUW", extended)
                            : choose (parser, "CDEFGHIJKMNOX", basic);
}

static Type
parse_any_type (Parser *parser)
{
  static const char *const marks[] = { "&", "&", "*", "* const", "* volatile", "* const volatile" };

  if (is_at (parser, "ABPQRS"))
    return parse_pointer (parser, choose (parser, "ABPQRS", marks));
  if (skip (parser, "$$Q") || skip (parser, "$$R"))
    return parse_pointer (parser, "&&");
  if (skip (parser, "Y") || skip (parser, "$$BY"))
    return parse_array (parser);
  if (skip (parser, "$$A"))
    {
      gboolean has_this = !skip (parser, "6") && skip (parser, "8@@");
      Signature signature = parse_signature (parser, has_this);

      return (Type){ JOIN (parser, signature.result.left, " ", signature.convention),
                     JOIN (parser, signature.parameters, signature.result.right) };
    }
  if (skip (parser, "$$C"))
    {
      const char *qualifiers = parse_qualifiers (parser);
      Type type = parse_type (parser);

      return (Type){ JOIN (parser, type.left, qualifiers), type.right };
    }
  return (Type){ parse_named_type (parser), "" };
}

static void
descend (Parser *parser)
{
  if (++parser->depth > MAX_DEPTH)
    fail (parser);
}

static Type
parse_type (Parser *parser)
{
  descend (parser);

  Type type = parse_any_type (parser);

  parser->depth--;
  return type;
}

/* A number, an address, or a pointer to a member with the offsets that it needs. */
static const char *
parse_value (Parser *parser)
{
  char code = take (parser);

  if (code == '0')
    return parse_number (parser);
  if (code == '1' || code == 'E')
    return JOIN (parser, code == '1' ? "&" : "", parse_symbol (parser, TRUE));
  if (code < 'F' || code > 'J')
    return fail (parser);

  const char *list = code >= 'H' ? parse_symbol (parser, TRUE) : parse_number (parser);

  for (int n = code >= 'H' ? code - 'G' : code - 'E'; n > 0; n--)
    list = JOIN (parser, list, ",", parse_number (parser));
  return JOIN (parser, "{", list, "}");
}

static const char *
parse_argument (Parser *parser)
{
  if (skip (parser, "$M")) /* for a parameter that is "auto" */
    {
      parse_type (parser);
      return parse_value (parser);
    }
  return !g_str_has_prefix (parser->at, "$$") && skip (parser, "$") ? parse_value (parser)
                                                                    : parse_whole_type (parser);
}

static const char *
parse_template (Parser *parser, NameKind *kind)
{
  References outer = parser->references;
  const char *list = "";

  descend (parser);
  parser->references = (References){ 0 };

  const char *name = parse_own_name (parser, kind);

  while (!parser->failed && !skip (parser, "@"))
    {
      gboolean is_empty_pack =
        skip (parser, "$S") || skip (parser, "$$V") || skip (parser, "$$$V") || skip (parser, "$$Z");

      if (!is_empty_pack)
        list = JOIN (parser, list, *list != '\0' ? "," : "", parse_argument (parser));
    }
  parser->references = outer;
  parser->depth--;
  return JOIN (parser, name, "<", list, g_str_has_suffix (list, ">") ? " >" : ">");
}

/* Steps over the type of a function or variable, and gives a function's result. */
static const char *
parse_encoding (Parser *parser)
{
  skip (parser, "$$J0");

  char code = take (parser);
  /* From A, each access level has two letters each for plain, static, virtual and adjusting methods. */
  int flavour = (code - 'A') % 8 / 2;
  int n_adjustments = code < 'Y' && flavour == 3;

  if (code == '9') /* extern "C" */
    return "";
  if (code >= '0' && code <= '4')
    {
      parse_type (parser);
      skip_modifiers (parser);
      parse_qualifiers (parser);
      return "";
    }
  if (code == '$' && skip (parser, "B")) /* a thunk that makes a virtual call */
    {
      parse_number (parser);
      take (parser);
      take (parser);
      return "";
    }
  if (code == '$')
    {
      n_adjustments = skip (parser, "R") ? 4 : 2;
      take (parser);
    }
  else if (!g_ascii_isupper (code))
    return fail (parser);
  while (n_adjustments-- > 0)
    parse_number (parser);

  Type result = parse_signature (parser, code == '$' || (code < 'Y' && flavour != 1)).result;

  return JOIN (parser, result.left, result.right);
}

static const char *
parse_declaration (Parser *parser, gboolean is_nested)
{
  NameKind kind = NAME_PLAIN;
  const char *class_name = "";
  const char *name = parse_own_name (parser, &kind);
  const char *path = parse_scopes (parser, &class_name);
  const char *result = is_nested || kind == NAME_CONVERSION ? parse_encoding (parser) : "";

  if (kind == NAME_CONVERSION)
    return JOIN (parser, path, "operator", name, " ", result);
  return JOIN (parser, path, kind == NAME_DESTRUCTOR ? "~" : "", kind != NAME_PLAIN ? class_name : "", name);
}

/* The code that constructs or destroys a global. A static member is given as a whole symbol. */
static const char *
parse_initializer (Parser *parser, gboolean is_nested)
{
  const char *role = take (parser) == 'E' ? "`dynamic initializer for '" : "`dynamic atexit destructor for '";
  gboolean is_member = is_at (parser, "?") && !g_str_has_prefix (parser->at, "?$");
  const char *variable = is_member ? parse_symbol (parser, TRUE) : parse_declaration (parser, FALSE);

  if (is_member)
    skip (parser, "@@");
  if (is_nested)
    parse_encoding (parser);
  return JOIN (parser, role, variable, "''");
}

static const char *
parse_symbol (Parser *parser, gboolean is_nested)
{
  const char *name;

  descend (parser);
  if (g_str_has_prefix (parser->at, "??__E") || g_str_has_prefix (parser->at, "??__F"))
    {
      skip (parser, "??__");
      name = parse_initializer (parser, is_nested);
    }
  else
    name = skip (parser, "?") ? parse_declaration (parser, is_nested) : fail (parser);
  parser->depth--;
  return name;
}

/* "_cdecl", "_stdcall@8", "@fastcall@8" and "vectorcall@@8". Precompiled .NET names have parentheses. */
static char *
undecorate_c (const char *symbol, gboolean is_x86)
{
  const char *mark = strrchr (symbol, '@');
  gboolean has_size =
    mark != NULL && mark > symbol + 1 && mark[1] != '\0' && mark[1 + strspn (mark + 1, "0123456789")] == '\0';

  if (has_size && mark[-1] == '@')
    return g_strndup (symbol, mark - 1 - symbol);
  if (!is_x86 || strchr (symbol, '(') != NULL ||
      !((*symbol == '_' && symbol[1] != '\0') || (*symbol == '@' && has_size)))
    return g_strdup (symbol);
  return has_size ? g_strndup (symbol + 1, mark - symbol - 1) : g_strdup (symbol + 1);
}

char *
gb_undecorate (const char *symbol, gboolean is_x86)
{
  if (*symbol != '?')
    return undecorate_c (symbol, is_x86);
  if (g_str_has_prefix (symbol, "??_C@"))
    return g_strdup ("`string'");

  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  Parser parser = { symbol, .texts = texts };
  const char *name = parse_symbol (&parser, FALSE);

  return g_strdup (parser.failed || *name == '\0' ? symbol : name);
}
