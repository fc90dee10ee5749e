#include "model/query/gb-query.h"

#include <glib/gi18n.h>

#include "model/base/gb-error.h"
#include "model/base/gb-text.h"
#include "model/query/gb-query-spelling.h"
#include "model/table/gb-stack-columns.h"
#include "model/trace/gb-folds.h"

#define OPERATOR_CHARACTERS "=<>~!"
#define MAX_NESTING 200
#define MAX_TERMS 100000
/* Each takes a tree of its own. */
#define MAX_FOLDINGS 8
/* A limit is needed, as they are all listed in one sentence. */
#define MAX_MISSING_COLUMNS 1000

typedef enum
{
  PATTERN_NONE,
  PATTERN_REGEX,
  PATTERN_WILDCARDS,
  PATTERN_WORD,
  PATTERN_WORD_START
} PatternKind;

/* Longer spellings come before their prefixes. */
static const struct
{
  const char *spelling;
  GbOperator operator;
  gboolean negated;
  PatternKind pattern;
} operators[] = {
  { "<>", GB_OPERATOR_EQUALS, TRUE },
  { "!=", GB_OPERATOR_EQUALS, TRUE },
  { "<=", GB_OPERATOR_LESS_OR_EQUAL },
  { ">=", GB_OPERATOR_GREATER_OR_EQUAL },
  { "~<", GB_OPERATOR_STARTS_WITH },
  { "~>", GB_OPERATOR_ENDS_WITH },
  { "~=", GB_OPERATOR_CONTAINS },
  { "~~", GB_OPERATOR_CONTAINS },
  { "~!", GB_OPERATOR_CONTAINS, TRUE },
  { "$=", GB_OPERATOR_PATTERN, FALSE, PATTERN_WORD },
  { "$<", GB_OPERATOR_PATTERN, FALSE, PATTERN_WORD_START },
  { "=", GB_OPERATOR_EQUALS },
  { "<", GB_OPERATOR_LESS },
  { ">", GB_OPERATOR_GREATER },
  { "*", GB_OPERATOR_PATTERN, FALSE, PATTERN_REGEX },
  { "~", GB_OPERATOR_PATTERN, FALSE, PATTERN_WILDCARDS },
};

typedef struct
{
  const char *text;
  gsize at;
  guint nesting;
  guint n_terms;
  GbQueryContext *context;
  GError **error;
  const GbFolding *foldings[MAX_FOLDINGS];
  GString *spelled; /* if set, the text up to n_spelled, with its plain terms as WPA writes them */
  gsize n_spelled;
} Parser;

void
gb_query_free (GbQuery *query)
{
  g_clear_pointer (&query->operands, g_ptr_array_unref);
  g_clear_pointer (&query->pattern, gb_pattern_free);
  g_free (query->value);
  g_free (query);
}

static GbQuery *
new_operation (GbQueryKind kind, gsize start)
{
  GbQuery *query = g_new0 (GbQuery, 1);

  query->kind = kind;
  query->span.start = start;
  query->operands = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_query_free);
  return query;
}

/* Marks the text from @start to the parser's position as the error, or the character there if that is
 * empty. */
static gpointer
fail (Parser *parser, gsize start, const char *message)
{
  const char *end = parser->text + parser->at;

  if (start == parser->at && *end != '\0')
    end = g_utf8_next_char (end);
  parser->context->fault = (GbQuerySpan){ start, end - parser->text };
  g_set_error_literal (parser->error, GB_ERROR, GB_ERROR_QUERY, message);
  return NULL;
}

static gpointer
fail_at_limit (Parser *parser, char *message)
{
  g_autofree char *owned = message;

  return fail (parser, parser->at, owned);
}

/* Text that is pasted from a page or a chat may have spaces that do not break. */
static gboolean
is_space (const char *at)
{
  return g_unichar_isspace (g_utf8_get_char (at));
}

static char
peek (Parser *parser)
{
  while (is_space (parser->text + parser->at))
    parser->at = g_utf8_next_char (parser->text + parser->at) - parser->text;
  return parser->text[parser->at];
}

static gboolean
is_at_keyword (Parser *parser, const char *keyword)
{
  gsize length = strlen (keyword);

  return peek (parser) != '\0' && g_ascii_strncasecmp (parser->text + parser->at, keyword, length) == 0 &&
         (strchr ("([", parser->text[parser->at + length]) != NULL ||
          is_space (parser->text + parser->at + length));
}

static gboolean
take_keyword (Parser *parser, const char *keyword)
{
  gboolean found = is_at_keyword (parser, keyword);

  parser->at += found ? strlen (keyword) : 0;
  return found;
}

/* A space in @stops matches any kind of space. */
static char *
take_until (Parser *parser, const char *stops)
{
  const char *start = parser->text + parser->at;
  const char *end = start;

  while (strchr (stops, is_space (end) ? ' ' : *end) == NULL)
    end = g_utf8_next_char (end);
  parser->at += end - start;
  return g_strndup (start, end - start);
}

/* Several words are one name if an operator follows them. Parentheses belong only to a name that the table
 * has. */
static char *
take_bare_name (Parser *parser)
{
  const gsize start = parser->at;
  g_autofree char *words = take_until (parser, ":[\"'" OPERATOR_CHARACTERS);
  const char next = parser->text[parser->at];

  if (next != '\0' && strchr (":" OPERATOR_CHARACTERS, next) != NULL &&
      (strpbrk (words, "()") == NULL || gb_table_find_column (parser->context->table, words, NULL) != NULL))
    {
      while (parser->at > start && is_space (g_utf8_prev_char (parser->text + parser->at)))
        parser->at = g_utf8_prev_char (parser->text + parser->at) - parser->text;

      g_autoptr (GString) name = g_string_new_len (words, (gssize) (parser->at - start));

      g_string_replace (name, "\u00a0", " ", 0);
      return g_strdup (name->str);
    }
  parser->at = start;
  return take_until (parser, " :()\"'=<>~");
}

static char *
parse_column_name (Parser *parser)
{
  gsize start = parser->at;
  gboolean bracketed = peek (parser) == '[';

  parser->at += bracketed;

  g_autofree char *name = bracketed ? take_until (parser, "]") : take_bare_name (parser);

  if (bracketed && peek (parser) != ']')
    return fail (parser, start, _ ("the column’s name needs a closing ]"));
  if (!bracketed && *name == '\0')
    return fail (parser, start, _ ("expected a column, such as [Process]"));
  parser->at += bracketed;
  return g_steal_pointer (&name);
}

static gboolean
bind_column (Parser *parser, GbQuery *term, const char *name)
{
  GbQueryContext *context = parser->context;
  g_autoptr (GError) unknown = NULL;
  g_autofree char *bare = NULL;

  term->is_series_name =
    context->target == GB_QUERY_ABOUT_GROUPS && gb_text_names_match (name, GB_QUERY_SERIES_NAME);
  if (term->is_series_name)
    return TRUE;

  const char *mark = context->target == GB_QUERY_ABOUT_GROUPS ? g_strrstr (name, GB_QUERY_KEY_MARK) : NULL;
  guint64 number;

  if (mark != NULL && gb_table_find_column (context->table, name, NULL) == NULL &&
      g_ascii_string_to_unsigned (mark + strlen (GB_QUERY_KEY_MARK), 10, 1, G_MAXUINT16, &number, NULL))
    {
      term->key_number = number;
      name = bare = g_strndup (name, mark - name);
    }
  term->column = gb_table_find_column (context->table, name, &unknown);
  if (term->column == NULL && context->find_column != NULL)
    term->column = context->find_column (context->table, name, context->finder_data);
  if (term->column == NULL && context->missing_columns != NULL)
    {
      if (context->missing_columns->len < MAX_MISSING_COLUMNS)
        g_ptr_array_add (context->missing_columns, g_strdup (name));
    }
  else if (term->column == NULL)
    return fail (parser, term->span.start, unknown->message) != NULL;
  else if (term->column->type == GB_TYPE_PARENT_SHARE)
    return fail (parser, term->span.start,
                 _ ("this column depends on the grouping, so a query cannot test it")) != NULL;
  return TRUE;
}

static char *
parse_quoted (Parser *parser, const char *closers)
{
  const gsize start = parser->at;
  g_autoptr (GString) value = g_string_new (NULL);

  for (const char *at = g_utf8_next_char (parser->text + start); *at != '\0'; at = g_utf8_next_char (at))
    {
      const gunichar c = g_utf8_get_char (at);

      if (g_utf8_strchr (closers, -1, c) != NULL)
        {
          at = g_utf8_next_char (at);
          parser->at = at - parser->text;
          /* Two quotes stand for one. */
          if (g_utf8_get_char (at) != c)
            return g_string_free (g_steal_pointer (&value), FALSE);
        }
      g_string_append_unichar (value, c);
    }
  parser->at = strlen (parser->text);
  return fail (parser, start, _ ("the text needs a closing quote"));
}

/* The value of a plain term may have several words, as "5 ms" and "app.exe (100)" do, unless another term
 * follows it with no AND. */
static void
skip_further_words (Parser *parser)
{
  const gsize first_end = parser->at;
  gsize end = first_end;
  guint depth = 0;

  for (char next; (next = peek (parser)) != '\0' && (next != ')' || depth > 0);)
    {
      if (is_at_keyword (parser, "AND") || is_at_keyword (parser, "OR") || is_at_keyword (parser, "NOT"))
        break;

      g_autofree char *word = take_until (parser, " ()");

      if (strpbrk (word, ":[=<>~") != NULL)
        {
          end = first_end;
          break;
        }
      depth += (next == '(') - (next == ')');
      parser->at += *word == '\0';
      end = depth == 0 ? parser->at : end;
    }
  parser->at = end;
}

static char *
parse_value (Parser *parser, gboolean is_plain)
{
  /* Word processors and chat programs turn quotes into those of their language. Each opening quote has the
   * ones that close it. */
  static const char *const quotes[][2] = {
    { "\"", "\"" }, { "'", "'" },  { "“", "”“" }, { "”", "”" },  { "„", "“”" }, { "‘", "’‘" },
    { "’", "’" },   { "‚", "‘’" }, { "«", "»" },  { "»", "«»" }, { "‹", "›" },  { "›", "‹›" },
  };
  gsize start = parser->at;

  for (gsize i = 0; i < G_N_ELEMENTS (quotes); i++)
    if (g_str_has_prefix (parser->text + start, quotes[i][0]))
      return parse_quoted (parser, quotes[i][1]);

  g_autofree char *word = take_until (parser, " ()");

  if (*word == '\0')
    return fail (parser, start, _ ("expected a value"));
  if (is_plain)
    skip_further_words (parser);
  return g_strndup (parser->text + start, parser->at - start);
}

/* A stretch between two stars need only be found once, at its first place. Trying every later one too takes
 * the text's length to the power of the number of stars. */
GbPattern *
gb_query_compile_wildcards (const char *value)
{
  g_autoptr (GString) source = g_string_new (NULL);
  g_auto (GStrv) stretches = g_strsplit (value, "*", -1);

  for (guint i = 0; stretches[i] != NULL; i++)
    {
      g_autofree char *escaped = g_regex_escape_string (stretches[i], -1);
      g_autoptr (GString) stretch = g_string_new (escaped);

      g_string_replace (stretch, "\\?", ".", 0);
      if (i > 0 && stretches[i + 1] != NULL)
        g_string_append_printf (source, "(?>.*?%s)", stretch->str);
      else
        g_string_append_printf (source, "%s%s", i > 0 ? ".*" : "", stretch->str);
    }
  return gb_pattern_new (source->str, value, GB_PATTERN_WHOLE_TEXT);
}

static gboolean
compile_pattern (Parser *parser, GbQuery *term, PatternKind kind, gsize value_start)
{
  g_autofree char *escaped = g_regex_escape_string (term->value, -1);
  g_autofree char *word = g_strconcat ("(?i)(?<!\\w)", escaped, kind == PATTERN_WORD ? "(?!\\w)" : "", NULL);

  term->pattern = kind == PATTERN_WILDCARDS ? gb_query_compile_wildcards (term->value)
                  : kind == PATTERN_REGEX   ? gb_pattern_new (term->value, term->value, GB_PATTERN_WHOLE_TEXT)
                                            : gb_pattern_new (word, term->value, GB_PATTERN_ANY_PART);
  return term->pattern != NULL ||
         fail (parser, value_start, _ ("this is not a valid regular expression")) != NULL;
}

static gboolean
parse_bound (const char *text, GbType type, GbQuantity *bound)
{
  GbDimension wanted = type == GB_TYPE_TIMESTAMP || type == GB_TYPE_DURATION ? GB_DIMENSION_TIME
                       : type == GB_TYPE_SIZE                                ? GB_DIMENSION_SIZE
                                                                             : GB_DIMENSION_NONE;

  return gb_quantity_parse (text, bound) &&
         (bound->dimension == GB_DIMENSION_NONE || bound->dimension == wanted);
}

static gboolean
check_commas (Parser *parser, const GbQuery *term, gsize value_start)
{
  const GbType type = term->column->type;
  const gboolean has_fractions =
    type == GB_TYPE_TIMESTAMP || type == GB_TYPE_DURATION || gb_type_is_share (type);
  g_auto (GStrv) parts = g_strsplit (term->value, "..", 2);
  g_autoptr (GError) error = NULL;

  for (guint i = 0; parts[i] != NULL; i++)
    if (!gb_quantity_check (parts[i], has_fractions, &error))
      return fail (parser, value_start, error->message) != NULL;
  return TRUE;
}

static gboolean
parse_numbers (Parser *parser, GbQuery *term, gsize value_start)
{
  g_auto (GStrv) parts = g_strsplit (term->value, "..", term->operator== GB_OPERATOR_EQUALS ? 2 : 1);
  GbType type = term->column->type;

  term->is_numeric = TRUE;
  if (parts[0] != NULL && parts[1] != NULL)
    term->operator= GB_OPERATOR_BETWEEN;
  if (parts[0] != NULL && parse_bound (parts[0], type, &term->bounds[0]) &&
      (parts[1] == NULL || parse_bound (parts[1], type, &term->bounds[1])))
    return TRUE;

  const char *example = type == GB_TYPE_TIMESTAMP || type == GB_TYPE_DURATION ? "1.5ms"
                        : type == GB_TYPE_SIZE                                ? "4KB"
                                                                              : "12";
  g_autofree char *message =
    g_strdup_printf (_ ("%s needs a number, such as %s"), term->column->name, example);

  return fail (parser, value_start, message) != NULL;
}

static gboolean
take_folds (Parser *parser, GbQuery *term, gsize value_start)
{
  g_autofree char *folds = NULL;
  const char *path = gb_folds_parse_head (term->value, &folds);

  if (path == NULL || term->column == NULL || !gb_column_has_stacks (term->column))
    return TRUE;
  term->column = gb_column_fold (term->column, folds);
  gb_text_set (&term->value, path);
  for (gsize i = 0; i < MAX_FOLDINGS; i++)
    if (parser->foldings[i] == NULL || parser->foldings[i] == term->column->folding)
      {
        parser->foldings[i] = term->column->folding;
        return TRUE;
      }
  return fail (parser, value_start, _ ("a query may fold stacks in at most eight ways")) != NULL;
}

static GbQuery *
parse_term (Parser *parser)
{
  g_autoptr (GbQuery) term = g_new0 (GbQuery, 1);
  PatternKind pattern = PATTERN_NONE;

  if (++parser->n_terms > MAX_TERMS)
    return fail_at_limit (parser, g_strdup_printf (_ ("a query may have at most %d terms"), MAX_TERMS));
  term->span.start = parser->at;

  g_autofree char *name = parse_column_name (parser);

  if (name == NULL || !bind_column (parser, term, name))
    return NULL;
  const gboolean is_plain = peek (parser) != ':';
  const char *spelling = NULL;

  parser->at += !is_plain;
  peek (parser);
  parser->at += is_plain && g_str_has_prefix (parser->text + parser->at, "==");

  gboolean has_numbers = term->column != NULL && gb_type_is_numeric (term->column->type);

  term->operator= has_numbers ? GB_OPERATOR_EQUALS : GB_OPERATOR_CONTAINS;
  for (gsize i = 0; i < G_N_ELEMENTS (operators); i++)
    if (g_str_has_prefix (parser->text + parser->at, operators[i].spelling))
      {
        term->operator= operators[i].operator;
        term->negated = operators[i].negated;
        pattern = operators[i].pattern;
        spelling = operators[i].spelling;
        parser->at += strlen (spelling);
        break;
      }
  if (is_plain && spelling == NULL)
    return fail (parser, parser->at, _ ("expected an operator, such as =, > or ~="));
  if (peek (parser) != '\0' && strchr ("=<>~", peek (parser)) != NULL)
    return fail (parser, parser->at, _ ("this is not an operator"));

  gsize value_start = parser->at;

  if ((term->value = parse_value (parser, is_plain)) == NULL)
    return NULL;
  if (is_plain && parser->spelled != NULL)
    {
      g_string_append_len (parser->spelled, parser->text + parser->n_spelled,
                           (gssize) (term->span.start - parser->n_spelled));
      gb_query_append_term (parser->spelled, term->column != NULL ? term->column->name : name,
                            g_str_equal (spelling, "!=") ? "<>" : spelling, term->value);
      parser->n_spelled = parser->at;
    }
  if (!take_folds (parser, term, value_start) ||
      (pattern != PATTERN_NONE && !compile_pattern (parser, term, pattern, value_start)))
    return NULL;
  /* A field may hold the text "1,5", so only its comparisons are sure to be about numbers. */
  if (term->operator<
      GB_OPERATOR_BETWEEN && (has_numbers || (term->column != NULL && term->column->type == GB_TYPE_VARIANT &&
                                              term->operator!= GB_OPERATOR_EQUALS)) &&
      !check_commas (parser, term, value_start))
    return NULL;
  if (term->column != NULL && term->column->type == GB_TYPE_VARIANT && term->operator<GB_OPERATOR_BETWEEN)
    {
      g_auto (GStrv) ends = g_strsplit (term->value, "..", 2);

      has_numbers = ends[0] != NULL && gb_quantity_parse (ends[0], &term->bounds[0]) &&
                    term->bounds[0].dimension == GB_DIMENSION_NONE &&
                    (ends[1] == NULL || gb_quantity_parse (ends[1], &term->bounds[1]));
    }
  /* ="" asks for an empty cell, whatever the type. */
  if (has_numbers &&
      term->operator<GB_OPERATOR_BETWEEN && (term->operator!= GB_OPERATOR_EQUALS || * term->value != '\0') &&
      !parse_numbers (parser, term, value_start))
    return NULL;
  term->span.end = parser->at;
  return g_steal_pointer (&term);
}

static GbQuery *parse_list (Parser *parser, GbQueryKind kind);
static GbQuery *parse_unary (Parser *parser);

static GbQuery *
parse_negation (Parser *parser, gsize start)
{
  GbQuery *operand = parse_unary (parser);

  if (operand == NULL)
    return NULL;

  GbQuery *negation = new_operation (GB_QUERY_NOT, start);

  g_ptr_array_add (negation->operands, operand);
  negation->span.end = operand->span.end;
  return negation;
}

static GbQuery *
parse_parentheses (Parser *parser)
{
  gsize start = parser->at++;
  g_autoptr (GbQuery) inner = parse_list (parser, GB_QUERY_OR);

  if (inner == NULL)
    return NULL;
  if (peek (parser) != ')')
    {
      parser->at = start;
      return fail (parser, start, _ ("this parenthesis is never closed"));
    }
  inner->span = (GbQuerySpan){ start, ++parser->at };
  inner->is_in_parentheses = TRUE;
  return g_steal_pointer (&inner);
}

static GbQuery *
parse_unary (Parser *parser)
{
  char next = peek (parser);
  gsize start = parser->at;
  GbQuery *query;

  if (parser->nesting++ > MAX_NESTING)
    query = fail_at_limit (
      parser, g_strdup_printf (_ ("the query is nested too deeply: the limit is %d levels"), MAX_NESTING));
  else if (take_keyword (parser, "NOT"))
    query = parse_negation (parser, start);
  else
    query = next == '(' ? parse_parentheses (parser) : parse_term (parser);
  parser->nesting--;
  return query;
}

static gboolean
take_joiner (Parser *parser, GbQueryKind kind)
{
  if (kind == GB_QUERY_OR)
    return take_keyword (parser, "OR");
  return take_keyword (parser, "AND") ||
         (peek (parser) != '\0' && peek (parser) != ')' && !is_at_keyword (parser, "OR"));
}

static GbQuery *
parse_list (Parser *parser, GbQueryKind kind)
{
  peek (parser);

  g_autoptr (GbQuery) list = new_operation (kind, parser->at);

  do
    {
      GbQuery *operand = kind == GB_QUERY_OR ? parse_list (parser, GB_QUERY_AND) : parse_unary (parser);

      if (operand == NULL)
        return NULL;
      list->span.end = operand->span.end;
      g_ptr_array_add (list->operands, operand);
    }
  while (take_joiner (parser, kind));

  return list->operands->len == 1 ? g_ptr_array_steal_index (list->operands, 0) : g_steal_pointer (&list);
}

GbQuery *
gb_query_parse (const char *text, GbQueryContext *context, GError **error)
{
  Parser parser = { text, .context = context, .error = error };

  if (!g_utf8_validate (text, -1, NULL))
    {
      parser.text = "";
      return fail (&parser, 0, _ ("the query is not valid UTF-8"));
    }

  g_autoptr (GbQuery) query = parse_list (&parser, GB_QUERY_OR);

  if (query != NULL && peek (&parser) != '\0')
    return fail (&parser, parser.at, _ ("this parenthesis was never opened"));
  return g_steal_pointer (&query);
}

char *
gb_query_spell_out (const char *text, GbQueryContext *context)
{
  g_autoptr (GString) spelled = g_string_new (NULL);
  Parser parser = { text, .context = context, .spelled = spelled };
  g_autoptr (GbQuery) query = parse_list (&parser, GB_QUERY_OR);

  return query != NULL ? g_strconcat (spelled->str, text + parser.n_spelled, NULL) : g_strdup (text);
}

gboolean
gb_query_has_terms (const GbQuery *query)
{
  for (guint i = 0; query->operands != NULL && i < query->operands->len; i++)
    if (gb_query_has_terms (query->operands->pdata[i]))
      return TRUE;
  return query->column != NULL || query->is_series_name;
}

gboolean
gb_query_check (const GbQuery *query, GError **error)
{
  for (guint i = 0; query != NULL && query->operands != NULL && i < query->operands->len; i++)
    if (!gb_query_check (query->operands->pdata[i], error))
      return FALSE;
  return query == NULL || query->pattern == NULL || gb_pattern_check (query->pattern, error);
}

void
gb_query_append_term (GString *out, const char *column, const char *operator, const char * value)
{
  g_autoptr (GString) quoted = g_string_new (value);

  g_string_replace (quoted, "\"", "\"\"", 0);
  g_string_append_printf (out, "[%s]:%s\"%s\"", column, operator, quoted->str);
}

char *
gb_query_point_at (const char *text, GbQuerySpan fault)
{
  GString *out = g_string_new ("  ");
  glong before = g_utf8_strlen (text, (gssize) fault.start);
  glong width = MAX (1, g_utf8_strlen (text + fault.start, (gssize) (fault.end - fault.start)));

  gb_text_append_printable (out, text);
  g_string_append (out, "\n  ");
  for (glong i = 0; i < before + width; i++)
    g_string_append_c (out, i < before ? ' ' : '^');
  return g_string_free (out, FALSE);
}
