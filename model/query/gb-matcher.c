#include "model/query/gb-matcher.h"

#include "model/base/gb-simd.h"
#include "model/base/gb-sort.h"
#include "model/base/gb-text.h"
#include "model/query/gb-frame-names.h"
#include "model/query/gb-row-terms.h"
#include "model/table/gb-format.h"
#include "model/table/gb-variant.h"
#include "model/trace/gb-stacks.h"
#include "model/trace/gb-walk.h"

enum
{
  VERDICT_UNKNOWN,
  VERDICT_NO,
  VERDICT_YES
};

/* What all the terms of a query have in common. Reference-counted. */
typedef struct
{
  GPtrArray *walkers; /* each is as large as the tree */
  GbPatternBudget budget;
} Shared;

struct GbMatcher
{
  const GbQuery *query;
  GbTrace *trace;
  GPtrArray *operands;
  Shared *shared;

  GbInt128 low; /* a numeric term holds from low to high */
  GbInt128 high;
  char *folded_value;
  GbIdMap verdicts; /* by cell, or by frame name */
  const GbTree *tree;
  guint8 *tree_verdicts; /* by node */
  GArray *path_nodes;    /* the nodes that a value starting with [Root] names, ascending */

  GbWalk walk;             /* that the value's head names */
  const char *walk_frames; /* the folded value after that head */
  const GbWalker *walker;
  GArray *names; /* scratch */
  GbIdMap steps; /* by place in walk_frames and name: 1 + the bytes that the name matches there */
};

static GbInt128
divide_down (GbInt128 a, GbInt128 b)
{
  return a / b - (a % b < 0);
}

static GbInt128
divide_up (GbInt128 a, GbInt128 b)
{
  return -divide_down (-a, b);
}

/* A bare number is in the unit that the column usually shows. */
static gint64
get_unit (const GbMatcher *matcher, const GbQuantity *bound, GbRange range)
{
  GbType type = matcher->query->column->type;

  if (type == GB_TYPE_CPU_SHARE)
    return (gint64) CLAMP ((GbInt128) gb_coverage_measure (gb_trace_get_coverage (matcher->trace), range) /
                             100,
                           1, G_GINT64_CONSTANT (1) << 50);
  return bound->dimension != GB_DIMENSION_NONE ? bound->unit : gb_format_new (type, NULL).unit;
}

static void
find_interval (GbMatcher *matcher, GbRange range)
{
  const GbQuantity *bounds = matcher->query->bounds;
  GbInt128 unit = get_unit (matcher, &bounds[0], range);
  GbInt128 below = divide_down (bounds[0].digits * unit, bounds[0].divisor);
  GbInt128 above = divide_up (bounds[0].digits * unit, bounds[0].divisor);

  matcher->low = G_MININT64;
  matcher->high = G_MAXUINT64;
  switch (matcher->query->operator)
    {
    case GB_OPERATOR_LESS:
      matcher->high = above - 1;
      break;
    case GB_OPERATOR_LESS_OR_EQUAL:
      matcher->high = below;
      break;
    case GB_OPERATOR_GREATER:
      matcher->low = below + 1;
      break;
    case GB_OPERATOR_GREATER_OR_EQUAL:
      matcher->low = above;
      break;
    case GB_OPERATOR_BETWEEN:
      matcher->low = above;
      matcher->high =
        divide_down (bounds[1].digits * get_unit (matcher, &bounds[1], range), bounds[1].divisor);
      break;
    default:
      /* A decimal equals whatever rounds to it. */
      matcher->low = bounds[0].divisor > 1
                       ? divide_up ((2 * bounds[0].digits - 1) * unit, (GbInt128) 2 * bounds[0].divisor)
                       : above;
      matcher->high = bounds[0].divisor > 1
                        ? divide_up ((2 * bounds[0].digits + 1) * unit, (GbInt128) 2 * bounds[0].divisor) - 1
                        : below;
    }
}

static gboolean
may_be_path (const GbQuery *term)
{
  return term->column != NULL && term->column->type == GB_TYPE_TREE &&
         (term->operator== GB_OPERATOR_EQUALS || term->operator== GB_OPERATOR_STARTS_WITH);
}

static GbMatcher *
new_matcher (const GbQuery *query, GbTrace *trace, GbRange range, Shared *shared)
{
  if (query == NULL || (query->kind == GB_QUERY_TERM && query->column == NULL && !query->is_series_name))
    return NULL;

  g_autoptr (GbMatcher) matcher = g_new0 (GbMatcher, 1);

  matcher->query = query;
  matcher->trace = trace;
  matcher->shared = g_rc_box_acquire (shared);
  if (query->kind == GB_QUERY_TERM)
    {
      matcher->folded_value = g_utf8_casefold (query->value, -1);
      if (query->is_numeric && query->column != NULL)
        find_interval (matcher, range);
      /* Folding must not touch the focus, which is compared as the pivot compares it. */
      if (may_be_path (query) && gb_walk_parse_head (query->value, &matcher->walk) != NULL)
        matcher->walk_frames = gb_walk_parse_head (matcher->folded_value, &(GbWalk){ 0 });
      return g_steal_pointer (&matcher);
    }

  matcher->operands = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_matcher_free);
  for (guint i = 0; i < query->operands->len; i++)
    {
      GbMatcher *operand = new_matcher (query->operands->pdata[i], trace, range, shared);

      if (operand != NULL)
        g_ptr_array_add (matcher->operands, operand);
    }
  return matcher->operands->len > 0 ? g_steal_pointer (&matcher) : NULL;
}

static void
clear_shared (gpointer shared)
{
  g_ptr_array_unref (((Shared *) shared)->walkers);
}

GbMatcher *
gb_matcher_new (const GbQuery *query, GbTrace *trace, GbRange range)
{
  Shared *shared = g_rc_box_new0 (Shared);

  shared->walkers = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_walker_free);

  GbMatcher *matcher = new_matcher (query, trace, range, shared);

  g_rc_box_release_full (shared, clear_shared);
  return matcher;
}

void
gb_matcher_free (GbMatcher *matcher)
{
  g_rc_box_release_full (matcher->shared, clear_shared);
  g_clear_pointer (&matcher->names, g_array_unref);
  gb_id_map_clear (&matcher->steps);
  g_clear_pointer (&matcher->operands, g_ptr_array_unref);
  g_clear_pointer (&matcher->path_nodes, g_array_unref);
  gb_id_map_clear (&matcher->verdicts);
  g_free (matcher->tree_verdicts);
  g_free (matcher->folded_value);
  g_free (matcher);
}

/* What follows the frame @name at the start of @path, if it is there; both are folded. */
static const char *
skip_frame (const char *path, const char *name)
{
  const gsize module = strcspn (name, "!");
  const gboolean is_any = name[module] == '!' && strncmp (path, name, module) == 0 &&
                          g_str_has_prefix (path + module, GB_ANY_FUNCTION);
  const char *rest = is_any ? path + module +
                                strlen (g_str_has_prefix (path + module, GB_ANY_FUNCTIONS) ? GB_ANY_FUNCTIONS
                                                                                           : GB_ANY_FUNCTION)
                     : g_str_has_prefix (path, name) ? path + strlen (name)
                                                     : NULL;

  return rest != NULL && (*rest == '\0' || *rest == GB_TREE_SEPARATOR[0]) ? rest : NULL;
}

static gboolean
is_run (const char *step, const char *end)
{
  const gsize length = strlen (GB_ANY_FUNCTIONS);

  return (gsize) (end - step) >= length && strncmp (end - length, GB_ANY_FUNCTIONS, length) == 0;
}

static gboolean
is_frame (const GbMatcher *matcher, const char *folded)
{
  return matcher->query->column != NULL && matcher->query->column->type == GB_TYPE_TREE &&
         g_strcmp0 (skip_frame (matcher->folded_value, folded), "") == 0;
}

gboolean
gb_matcher_test_text (GbMatcher *matcher, const char *text)
{
  g_autofree char *folded = g_utf8_casefold (text, -1);
  const char *value = matcher->folded_value;

  switch (matcher->query->operator)
    {
    case GB_OPERATOR_LESS:
      return gb_text_compare (folded, value) < 0;
    case GB_OPERATOR_LESS_OR_EQUAL:
      return gb_text_compare (folded, value) <= 0;
    case GB_OPERATOR_GREATER:
      return gb_text_compare (folded, value) > 0;
    case GB_OPERATOR_GREATER_OR_EQUAL:
      return gb_text_compare (folded, value) >= 0;
    case GB_OPERATOR_STARTS_WITH:
      return g_str_has_prefix (folded, value) || is_frame (matcher, folded);
    case GB_OPERATOR_ENDS_WITH:
      return g_str_has_suffix (folded, value) || is_frame (matcher, folded);
    case GB_OPERATOR_CONTAINS:
      return strstr (folded, value) != NULL || is_frame (matcher, folded);
    case GB_OPERATOR_PATTERN:
      return gb_pattern_match (matcher->query->pattern, text, &matcher->shared->budget, NULL);
    default:
      return g_str_equal (folded, value) || is_frame (matcher, folded);
    }
}

/* Whether the value is @text plus the number that tells @cell from other cells with that text
 * (GB_TWIN_MARK). */
static gboolean
is_numbered_twin (GbMatcher *matcher, gint64 cell, GString *text)
{
  if (matcher->query->operator!= GB_OPERATOR_EQUALS || strstr (matcher->folded_value, GB_TWIN_MARK) == NULL)
    return FALSE;
  g_string_append_printf (text, GB_TWIN_MARK "%u",
                          gb_strings_get_ordinal (gb_trace_get_strings (matcher->trace), cell) + 1);
  return gb_matcher_test_text (matcher, text->str);
}

static gboolean
test_as_text (GbMatcher *matcher, GbType type, gint64 cell)
{
  guint32 *verdict = gb_id_map_slot (&matcher->verdicts, cell);

  if (*verdict == VERDICT_UNKNOWN)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      GbFormat format = gb_format_new (type, NULL);

      gb_format_append (text, &format, gb_value_from_cell (cell), matcher->trace, GB_NOTATION_PLAIN);

      const gboolean holds =
        gb_matcher_test_text (matcher, text->str) ||
        (type == GB_TYPE_TEXT && cell != GB_NULL && is_numbered_twin (matcher, cell, text));

      *verdict = holds ? VERDICT_YES : VERDICT_NO;
    }
  return *verdict == VERDICT_YES;
}

static int
compare_nodes (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (*(const guint32 *) a, *(const guint32 *) b);
}

/* A frame's name may hold the separator, so the path is matched against the tree and not split. */
static GArray *
find_path_nodes (const GbMatcher *matcher, const GbTree *tree)
{
  typedef struct
  {
    guint32 first;
    guint32 end;
    const char *rest; /* NULL at the end of the path */
    const char *run;  /* the step before that, if it may take more frames */
  } Siblings;
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (Siblings));
  GArray *nodes = g_array_new (FALSE, FALSE, sizeof (guint32));
  Siblings top = { 0, tree->n_nodes, matcher->folded_value };

  const char *below_root = matcher->folded_value + strlen (GB_STACK_ROOT);

  gboolean has_root =
    g_str_equal (gb_strings_get (gb_trace_get_strings (matcher->trace), tree->names[0]), GB_STACK_ROOT);

  if (!has_root && *below_root == GB_TREE_SEPARATOR[0])
    top.rest = below_root + 1;
  for (guint32 node = 0; !has_root && *below_root == '\0' && node < tree->n_nodes; node = tree->ends[node])
    g_array_append_val (nodes, node);
  g_array_append_val (pending, top);
  for (guint i = 0; i < pending->len; i++)
    {
      Siblings siblings = g_array_index (pending, Siblings, i);

      for (guint32 node = siblings.first; node < siblings.end; node = tree->ends[node])
        {
          g_autofree char *name =
            g_utf8_casefold (gb_strings_get (gb_trace_get_strings (matcher->trace), tree->names[node]), -1);
          const char *step =
            siblings.run != NULL && skip_frame (siblings.run, name) != NULL ? siblings.run : siblings.rest;
          const char *rest = step != NULL ? skip_frame (step, name) : NULL;

          if (rest == NULL)
            continue;

          const Siblings callees = { node + 1, tree->ends[node], *rest != '\0' ? rest + 1 : NULL,
                                     is_run (step, rest) ? step : NULL };

          if (*rest == '\0')
            g_array_append_val (nodes, node);
          if (*rest != '\0' || (callees.run != NULL && matcher->query->operator== GB_OPERATOR_EQUALS))
            g_array_append_val (pending, callees);
        }
    }
  g_array_sort (nodes, compare_nodes);
  return nodes;
}

static const GbWalker *
find_walker (const GbMatcher *matcher)
{
  for (guint i = 0; i < matcher->shared->walkers->len; i++)
    {
      const GbWalker *walker = matcher->shared->walkers->pdata[i];

      if (walker->tree == matcher->tree && gb_walk_equal (walker->walk, matcher->walk))
        return walker;
    }
  g_ptr_array_add (matcher->shared->walkers,
                   gb_walker_new (matcher->walk, matcher->tree, gb_trace_get_strings (matcher->trace)));
  return matcher->shared->walkers->pdata[matcher->shared->walkers->len - 1];
}

/* How many bytes the separator and @name take at @rest of the value; 0 if they are not there. */
static guint32
match_step (GbMatcher *matcher, const char *rest, guint32 name)
{
  guint32 *step = gb_id_map_slot (&matcher->steps, gb_id_pair (rest - matcher->walk_frames, name));

  if (*step == 0)
    {
      g_autofree char *folded =
        g_utf8_casefold (gb_strings_get (gb_trace_get_strings (matcher->trace), name), -1);
      const char *after = skip_frame (rest + 1, folded);

      *step = 1 + (after != NULL ? after - rest : 0);
    }
  return *step - 1;
}

static gboolean
test_walk (GbMatcher *matcher, guint32 leaf)
{
  const char *rest = matcher->walk_frames;
  const GArray *names = matcher->names;
  guint place = gb_walk_has_focus (matcher->walk.kind);

  gb_walker_list (matcher->walker, leaf, matcher->names);
  for (guint32 length; *rest != '\0'; rest += length)
    {
      if (place >= names->len ||
          (length = match_step (matcher, rest, g_array_index (names, guint32, place++))) == 0)
        return FALSE;
      while (is_run (rest, rest + length) && place < names->len &&
             match_step (matcher, rest, g_array_index (names, guint32, place)) != 0)
        place++;
    }
  return matcher->query->operator== GB_OPERATOR_EQUALS ? place == names->len : place <= names->len;
}

static void
prepare_tree (GbMatcher *matcher, const GbTree *tree)
{
  const GbQuery *term = matcher->query;

  matcher->tree = tree;
  if (matcher->walk_frames != NULL)
    {
      matcher->walker = find_walker (matcher);
      matcher->names = g_array_new (FALSE, FALSE, sizeof (guint32));
      return;
    }
  if (may_be_path (term) && g_ascii_strncasecmp (term->value, GB_STACK_ROOT, strlen (GB_STACK_ROOT)) == 0)
    {
      matcher->path_nodes = find_path_nodes (matcher, tree);
      return;
    }
  matcher->tree_verdicts = g_malloc (tree->n_nodes);
  for (guint32 node = 0; node < tree->n_nodes; node++)
    matcher->tree_verdicts[node] =
      (tree->parents[node] != GB_TREE_NONE && matcher->tree_verdicts[tree->parents[node]]) ||
      test_as_text (matcher, GB_TYPE_TEXT, tree->names[node]);
}

static gboolean
test_stack (GbMatcher *matcher, GbForest *forest, gint64 cell)
{

  if (cell == GB_NULL)
    return (matcher->query->operator== GB_OPERATOR_EQUALS && * matcher->folded_value == '\0') ||
           test_as_text (matcher, GB_TYPE_TREE, cell);
  if (matcher->tree == NULL)
    prepare_tree (matcher, gb_forest_get_tree (forest, matcher->query->column));
  if (matcher->walk_frames != NULL)
    return test_walk (matcher, cell);
  if (matcher->path_nodes == NULL)
    return matcher->tree_verdicts != NULL && matcher->tree_verdicts[cell];

  /* Only the last node at or before the cell can hold it. */
  const guint32 *nodes = (gconstpointer) matcher->path_nodes->data;
  guint n_before = 0;

  for (guint high = matcher->path_nodes->len; n_before < high;)
    {
      const guint middle = n_before + (high - n_before) / 2;

      if (nodes[middle] <= cell)
        n_before = middle + 1;
      else
        high = middle;
    }
  return n_before > 0 && (matcher->query->operator== GB_OPERATOR_EQUALS
                            ? cell == nodes[n_before - 1]
                            : gb_tree_contains (matcher->tree, nodes[n_before - 1], cell));
}

static gboolean
test_real (const GbQuery *term, double number)
{
  double bound = (double) (term->bounds[0].digits * term->bounds[0].unit) / (double) term->bounds[0].divisor;

  switch (term->operator)
    {
    case GB_OPERATOR_LESS:
      return number < bound;
    case GB_OPERATOR_LESS_OR_EQUAL:
      return number <= bound;
    case GB_OPERATOR_GREATER:
      return number > bound;
    case GB_OPERATOR_GREATER_OR_EQUAL:
      return number >= bound;
    default:
      return number >= bound && number <= (double) (term->bounds[1].digits * term->bounds[1].unit) /
                                            (double) term->bounds[1].divisor;
    }
}

/* A number is compared as a number. A text can only equal one. */
static gboolean
test_variant (GbMatcher *matcher, gint64 cell)
{
  GbVariant variant = gb_variant_get (gb_trace_get_strings (matcher->trace), cell);

  if (variant.kind == GB_VARIANT_INTEGER)
    return variant.integer >= matcher->low && variant.integer <= matcher->high;
  if (matcher->query->operator== GB_OPERATOR_EQUALS)
    return test_as_text (matcher, GB_TYPE_VARIANT, cell);
  return variant.kind == GB_VARIANT_REAL && test_real (matcher->query, variant.real);
}

static inline gboolean
test_cell (GbMatcher *matcher, GbForest *forest, gint64 cell)
{
  const GbQuery *term = matcher->query;
  GbType type = term->column->type;
  GbInt128 number = type == GB_TYPE_HEX ? (GbInt128) (guint64) cell : cell;
  gboolean holds;

  if (term->is_numeric && type == GB_TYPE_VARIANT)
    holds = test_variant (matcher, cell);
  else if (term->is_numeric)
    holds = cell != GB_NULL && number >= matcher->low && number <= matcher->high;
  else
    holds = type == GB_TYPE_TREE ? test_stack (matcher, forest, cell) : test_as_text (matcher, type, cell);
  return (holds != FALSE) != term->negated;
}

GB_SIMD static void
test_numbers (const gint64 *cells, guint32 n_rows, GbRange interval, guint8 is_negated,
              guint8 *restrict matches)
{
  for (guint32 i = 0; i < n_rows; i++)
    matches[i] =
      ((cells[i] != GB_NULL) & (cells[i] >= interval.start_ns) & (cells[i] <= interval.end_ns)) ^ is_negated;
}

static void
test_cells (GbMatcher *matcher, GbBatch *batch, guint8 *matches)
{
  const GbQuery *term = matcher->query;
  const gint64 *cells = gb_batch_get (batch, term->column);

  if (term->is_numeric && term->column->type != GB_TYPE_VARIANT && term->column->type != GB_TYPE_HEX &&
      matcher->low <= G_MAXINT64 && matcher->high >= G_MININT64)
    test_numbers (
      cells, batch->n_rows,
      (GbRange){ (gint64) MAX (matcher->low, G_MININT64), (gint64) MIN (matcher->high, G_MAXINT64) },
      term->negated != FALSE, matches);
  else
    for (guint32 i = 0; i < batch->n_rows; i++)
      matches[i] = test_cell (matcher, batch->forest, cells[i]);
}

void
gb_matcher_test_batch (GbMatcher *matcher, GbBatch *batch, guint8 *matches)
{
  GbQueryKind kind = matcher->query->kind;

  if (kind == GB_QUERY_TERM)
    {
      test_cells (matcher, batch, matches);
      if (batch->error == NULL)
        gb_query_check (matcher->query, &batch->error);
      return;
    }

  g_autofree guint8 *others = g_malloc0 (batch->n_rows);

  gb_matcher_test_batch (matcher->operands->pdata[0], batch, matches);
  for (guint32 i = 0; kind == GB_QUERY_NOT && i < batch->n_rows; i++)
    matches[i] = !matches[i];
  for (guint operand = 1; operand < matcher->operands->len; operand++)
    {
      gb_matcher_test_batch (matcher->operands->pdata[operand], batch, others);
      for (guint32 i = 0; i < batch->n_rows; i++)
        matches[i] = kind == GB_QUERY_AND ? matches[i] & others[i] : matches[i] | others[i];
    }
}

static gboolean
test_group_cell (GbMatcher *matcher, GbForest *forest, const GbGroupCell *cell)
{
  const GbQuery *term = matcher->query;

  if (cell->walk_path != NULL && term->operator== GB_OPERATOR_EQUALS &&
                                   g_ascii_strcasecmp (term->value, GB_STACK_ROOT) == 0)
    return cell->is_first_frame != term->negated;
  if (matcher->walk_frames == NULL)
    return test_cell (matcher, forest, cell->cell);

  g_autofree char *path = g_utf8_casefold (cell->walk_path != NULL ? cell->walk_path : "", -1);
  const char *rest =
    g_str_has_prefix (path, matcher->folded_value) ? path + strlen (matcher->folded_value) : NULL;

  return (rest != NULL &&
          (*rest == '\0' || (term->operator== GB_OPERATOR_STARTS_WITH && * rest == GB_TREE_SEPARATOR[0]))) !=
         term->negated;
}

static gboolean
test_series_name (GbMatcher *matcher, const char *name, guint key_number)
{
  g_autofree char *numbered =
    matcher->query->operator== GB_OPERATOR_EQUALS && strstr (matcher->folded_value, GB_QUERY_KEY_MARK) != NULL
      ? g_strdup_printf ("%s" GB_QUERY_KEY_MARK "%u", name, key_number)
      : NULL;

  return gb_matcher_test_text (matcher, name) ||
         (numbered != NULL && gb_matcher_test_text (matcher, numbered));
}

gboolean
gb_matcher_test_group (GbMatcher *matcher, GbForest *forest, const char *series_name, guint key_number,
                       GbGroupCellFunc get_cell, gpointer user_data)
{
  const GbQuery *query = matcher->query;

  if (query->is_series_name)
    return test_series_name (matcher, series_name, key_number) != query->negated;
  if (query->kind == GB_QUERY_TERM)
    {
      GbGroupCell cell = { GB_NULL };
      gboolean holds = get_cell (query, &cell, user_data) && test_group_cell (matcher, forest, &cell);

      g_free (cell.walk_path);
      return holds;
    }

  for (guint i = 0; i < matcher->operands->len; i++)
    {
      gboolean holds = gb_matcher_test_group (matcher->operands->pdata[i], forest, series_name, key_number,
                                              get_cell, user_data);

      if (query->kind == GB_QUERY_NOT)
        return !holds;
      if (holds == (query->kind == GB_QUERY_OR))
        return holds;
    }
  return query->kind == GB_QUERY_AND;
}
