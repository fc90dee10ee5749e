#include "model/query/gb-term-advice.h"

#include <glib/gi18n.h>

#include "model/base/gb-suggestion.h"
#include "model/query/gb-matcher.h"
#include "model/trace/gb-stacks.h"

#define MOST_LISTED_MODULES 3
#define MOST_SHOWN_CHARACTERS 100
/* In a shorter word, one changed letter is more likely another word than a typo. */
#define LEAST_TYPO_BYTES 5
/* Finding the nearest text costs the product of the lengths. */
#define MOST_GUESSED_TEXTS 20000
#define MOST_GUESSED_BYTES 200

typedef enum
{
  LIKENESS_NONE,
  LIKENESS_CONTAINS,
  LIKENESS_TYPO,
  LIKENESS_PART, /* such as a process without its id, or a function without its module */
} Likeness;

static void
add_module (GPtrArray *modules, const char *module)
{
  if (module != NULL && !g_ptr_array_find (modules, module, NULL))
    g_ptr_array_add (modules, (gpointer) module);
}

/* The module of the "!" at @bang in @value: what stands before it, back to a separator or a walk's head. */
static const char *
find_module_before (const char *value, const char *bang, const GPtrArray *modules)
{
  for (const char *start = bang; start-- > value && *start != GB_TREE_SEPARATOR[0];)
    {
      const char *module = start == value || strchr (" " GB_TREE_SEPARATOR, start[-1]) != NULL
                             ? gb_frame_names_find (modules, start, bang - start)
                             : NULL;

      if (module != NULL)
        return module;
    }
  return NULL;
}

static gboolean
ends_step (const char *at)
{
  return *at == '\0' || *at == GB_TREE_SEPARATOR[0] || *at == ']';
}

static gboolean
names_function (const char *bang)
{
  return !ends_step (bang + 1) && !((bang[1] == '?' || bang[1] == '*') && ends_step (bang + 2));
}

static gboolean
matches_a_module (GbMatcher *matcher, const GPtrArray *modules)
{
  for (guint i = 0; i < modules->len; i++)
    {
      g_autofree char *frame = g_strconcat (modules->pdata[i], GB_UNNAMED_FUNCTION, NULL);

      if (gb_matcher_test_text (matcher, frame) || gb_matcher_test_text (matcher, modules->pdata[i]))
        return TRUE;
    }
  return FALSE;
}

/* Whether a term that does not name a module with a function is about functions all the same. */
static gboolean
may_test_functions (const GbQuery *term, GbMatcher *matcher, const GbFrameNames *names)
{
  if (gb_column_get_symbol_use (term->column) != GB_SYMBOL_USE_FRAMES)
    return *term->value != '\0' && !g_str_equal (term->value, "?");
  return *term->value != '\0' && *term->value != '[' &&
         g_ascii_strcasecmp (term->value, GB_STACK_NONE) != 0 &&
         !g_regex_match_simple ("\\.(dll|exe|sys|so)\\b", term->value, G_REGEX_CASELESS, 0) &&
         !matches_a_module (matcher, names->unnamed) && !matches_a_module (matcher, names->named);
}

void
gb_term_list_unnamed_modules (const GbQuery *term, GbTrace *trace, const GbFrameNames *names,
                              const GbFrameNames *other, GPtrArray *modules)
{
  const GbSymbolUse use = gb_column_get_symbol_use (term->column);
  g_autoptr (GbMatcher) matcher = gb_matcher_new (term, trace, gb_trace_get_info (trace)->full);
  gboolean names_module = FALSE;

  for (const char *bang = term->value; use == GB_SYMBOL_USE_FRAMES && (bang = strchr (bang, '!')) != NULL;
       bang++)
    {
      const char *unnamed = find_module_before (term->value, bang, names->unnamed);

      names_module |= unnamed != NULL || find_module_before (term->value, bang, names->named) != NULL;
      if (unnamed != NULL && names_function (bang) &&
          (other == NULL || gb_frame_names_find (other->named, unnamed, strlen (unnamed)) != NULL))
        add_module (modules, unnamed);
    }
  if (names_module || use == GB_SYMBOL_USE_NONE)
    return;

  const gboolean has_names = use == GB_SYMBOL_USE_FRAMES || use == GB_SYMBOL_USE_FUNCTION;

  if (other == NULL && may_test_functions (term, matcher, names))
    for (guint i = 0; i < names->unnamed->len; i++)
      add_module (modules, names->unnamed->pdata[i]);
  for (guint i = 0; other != NULL && i < other->frames->len; i++)
    {
      const char *frame = other->frames->pdata[i];
      const gsize length = strcspn (frame, "!");
      g_autofree char *unnamed = g_strdup_printf ("%.*s" GB_UNNAMED_FUNCTION, (int) length, frame);
      const gsize skipped = use == GB_SYMBOL_USE_FUNCTION ? length + 1 : 0;

      if (!has_names || gb_matcher_test_text (matcher, frame + skipped) !=
                          gb_matcher_test_text (matcher, unnamed + skipped))
        add_module (modules, gb_frame_names_find (names->unnamed, frame, length));
    }
}

char *
gb_advise_on_renamed_frames (const char *value, const GbFrameNames *names)
{
  for (const char *bang = value; (bang = strstr (bang, GB_UNNAMED_FUNCTION)) != NULL; bang++)
    {
      const char *module = ends_step (bang + 2) ? find_module_before (value, bang, names->named) : NULL;

      if (module != NULL)
        return g_strdup_printf (_ ("%1$s has symbols, so “%1$s!?” is only its code that has no name. Write "
                                   "“%1$s!*” for all of it."),
                                module);
    }
  return NULL;
}

char *
gb_advise_on_symbols (const GPtrArray *modules, const GbFrameNames *names)
{
  g_autoptr (GString) list = g_string_new (NULL);

  if (modules->len == 0)
    return NULL;
  if (names->named->len == 0 && modules->len > MOST_LISTED_MODULES)
    return g_strdup (_ ("Symbols are not loaded, so no function has a name yet."));
  for (guint i = 0; i < MIN (modules->len, MOST_LISTED_MODULES); i++)
    g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", (const char *) modules->pdata[i]);
  if (modules->len > MOST_LISTED_MODULES)
    g_string_append_printf (list, _ (" and %u more"), modules->len - MOST_LISTED_MODULES);
  return g_strdup_printf (ngettext ("Symbols are not loaded for %s, so its functions have no names.",
                                    "Symbols are not loaded for %s, so their functions have no names.",
                                    modules->len),
                          list->str);
}

/* One letter too many, too few or wrong, or two swapped. Numbers that differ so are just other numbers. */
static gboolean
is_typo (const char *a, const char *b)
{
  if (strlen (a) < LEAST_TYPO_BYTES)
    return FALSE;
  for (; *a == *b && *a != '\0'; a++)
    b++;
  if (g_ascii_isdigit (*a) || g_ascii_isdigit (*b))
    return FALSE;
  if (*a == '\0' || *b == '\0')
    return strlen (a) + strlen (b) == 1;
  return g_str_equal (a + 1, b) || g_str_equal (a, b + 1) || g_str_equal (a + 1, b + 1) ||
         (a[0] == b[1] && a[1] == b[0] && g_str_equal (a + 2, b + 2));
}

static Likeness
compare_folded (const char *value, const char *text)
{
  const char *found = strstr (text, value);
  const char *after = found != NULL ? found + strlen (value) : NULL;

  if (found != NULL && (found == text || strchr ("!\\/:", found[-1]) != NULL) &&
      (strchr (".!:", *after) != NULL || g_str_has_prefix (after, " (")))
    return LIKENESS_PART;
  if (g_str_has_prefix (value, text) && *text != '\0' && g_str_has_prefix (value + strlen (text), " ("))
    return LIKENESS_PART;
  if (is_typo (value, text))
    return LIKENESS_TYPO;
  return found != NULL ? LIKENESS_CONTAINS : LIKENESS_NONE;
}

static const char *
guess_text (const char *value, const GPtrArray *texts)
{
  g_autoptr (GPtrArray) short_ones = g_ptr_array_new ();

  for (guint i = 0; i < texts->len && short_ones->len < MOST_GUESSED_TEXTS; i++)
    if (strlen (texts->pdata[i]) <= MOST_GUESSED_BYTES)
      g_ptr_array_add (short_ones, texts->pdata[i]);
  g_ptr_array_add (short_ones, NULL);
  return strlen (value) <= MOST_GUESSED_BYTES
           ? gb_suggestion_find_nearest (value, (const char *const *) short_ones->pdata)
           : NULL;
}

static const char *
find_nearest (const char *value, const GPtrArray *texts, gboolean may_guess)
{
  g_autofree char *folded_value = g_utf8_casefold (value, -1);
  const char *best = NULL;
  Likeness best_likeness = LIKENESS_NONE;

  for (guint i = 0; i < texts->len && *value != '\0'; i++)
    {
      g_autofree char *folded = g_utf8_casefold (texts->pdata[i], -1);
      const Likeness likeness = compare_folded (folded_value, folded);

      if (likeness > best_likeness ||
          (likeness == best_likeness && best != NULL && strlen (texts->pdata[i]) < strlen (best)))
        {
          best = texts->pdata[i];
          best_likeness = likeness;
        }
    }
  if (best_likeness >= LIKENESS_TYPO)
    return best;
  return !may_guess ? NULL : best != NULL ? best : guess_text (value, texts);
}

static const char *
find_by_wildcards (const char *value, const GPtrArray *texts)
{
  g_autofree char *folded_value = g_utf8_casefold (value, -1);
  g_autoptr (GbPattern) pattern = gb_query_compile_wildcards (folded_value);
  GbPatternBudget budget = { 0 };

  for (guint i = 0; pattern != NULL && i < texts->len; i++)
    if (gb_pattern_match (pattern, texts->pdata[i], &budget, NULL))
      return texts->pdata[i];
  return NULL;
}

static char *
shorten (const char *text)
{
  const glong length = g_utf8_strlen (text, -1);

  return length > MOST_SHOWN_CHARACTERS
           ? g_strconcat ("…", g_utf8_offset_to_pointer (text, length - MOST_SHOWN_CHARACTERS), NULL)
           : g_strdup (text);
}

char *
gb_advise_on_text (const GbQuery *term, const GPtrArray *texts, gboolean may_guess)
{
  const gboolean is_path = term->column->type == GB_TYPE_TREE && term->value[0] == '[';
  const gboolean has_star = term->pattern == NULL && strchr (term->value, '*') != NULL;
  const char *wild = has_star && !is_path ? find_by_wildcards (term->value, texts) : NULL;
  const char *nearest = wild != NULL ? wild : is_path ? NULL : find_nearest (term->value, texts, may_guess);
  g_autofree char *value = shorten (term->value);
  g_autofree char *shown = nearest != NULL ? shorten (nearest) : NULL;

  if (wild != NULL)
    return g_strdup_printf (_ ("Only :~ takes wildcards: [%s]:~\"%s\" matches “%s”."), term->column->name,
                            value, shown);
  if (nearest != NULL)
    return g_strdup_printf (_ ("No %s matches “%s”; the nearest is “%s”."), term->column->name, value, shown);
  return may_guess ? g_strdup_printf (_ ("No %s matches “%s”."), term->column->name, value) : NULL;
}
