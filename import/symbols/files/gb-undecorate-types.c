/* The types in a C++ symbol. gb-undecorate.c has the names. */
#include "import/symbols/files/gb-undecorate-private.h"

typedef struct
{
  Type result;
  const char *convention, *parameters;
} Signature;

const char *
gb_undecorate_whole_type (Parser *parser)
{
  Type type = gb_undecorate_type (parser);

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
        type = gb_undecorate_whole_type (parser);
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

  signature.result = skip (parser, "@") ? (Type){ "", "" } : gb_undecorate_type (parser);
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
      const char *owner = is_method ? JOIN (parser, " ", gb_undecorate_class_name (parser), "::") : "";
      Signature signature = parse_signature (parser, is_method);

      return (Type){ JOIN (parser, signature.result.left, " (", signature.convention, owner, mark),
                     JOIN (parser, ")", signature.parameters, signature.result.right) };
    }
  skip_modifiers (parser);

  gboolean is_member = is_at (parser, "QRST");
  const char *qualifiers = parse_qualifiers (parser);
  const char *owner = is_member ? JOIN (parser, gb_undecorate_class_name (parser), "::") : "";
  Type target = gb_undecorate_type (parser);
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

  Type element = gb_undecorate_type (parser);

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
    return gb_undecorate_class_name (parser);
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
      Type type = gb_undecorate_type (parser);

      return (Type){ JOIN (parser, type.left, qualifiers), type.right };
    }
  return (Type){ parse_named_type (parser), "" };
}

Type
gb_undecorate_type (Parser *parser)
{
  descend (parser);

  Type type = parse_any_type (parser);

  parser->depth--;
  return type;
}

/* Steps over the type of a function or variable, and gives a function's result. */
const char *
gb_undecorate_encoding (Parser *parser)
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
      gb_undecorate_type (parser);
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
