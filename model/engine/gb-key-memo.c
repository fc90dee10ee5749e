#include "model/engine/gb-key-memo.h"

guint
gb_key_memo_find_end (const GbColumn *const *columns, guint first, guint end)
{
  const GbColumn *source = NULL;

  for (; first < end; first++)
    {
      if (source != NULL && columns[first] != NULL && !gb_column_shares_source (source, columns[first]))
        break;
      source = source != NULL ? source : columns[first];
    }
  return first;
}

/* Neighbouring ids get neighbouring entries, which share cache lines and never collide. */
static inline guint32
find_entry (gint64 value, guint32 state)
{
  return ((guint32) (value + (value >> GB_KEY_MEMO_BITS) + (value >> 32)) + state * 2531) %
         G_N_ELEMENTS (((GbKeyMemo *) NULL)->entries);
}

/* Returns how many rows it found nothing for, and lists them. Their states stay. */
static guint32
recall (const GbKeyMemo *memo, const gint64 *values, guint32 n_rows, guint32 *states, guint16 *missed)
{
  guint32 n_missed = 0;

  for (guint32 i = 0; i < n_rows; i++)
    {
      const guint32 state = states[i];
      const guint32 goes_on = -(guint32) gb_state_goes_on (state);
      const guint32 at = find_entry (values[i], state) & goes_on;

      if (G_UNLIKELY ((((guint64) (memo->entries[at].value ^ values[i]) | (memo->entries[at].state ^ state)) &
                       (guint64) (gint32) goes_on) != 0))
        missed[n_missed++] = i;
      else
        states[i] = (memo->entries[at].next & goes_on) | (state & ~goes_on);
    }
  return n_missed;
}

void
gb_key_memo_apply (GbKeyMemo *memo, GbBatch *batch, const GbColumn *const *columns, guint first, guint end,
                   guint32 *states, GbKeyStepFunc func, gpointer user_data)
{
  static const gint64 no_values[GB_BLOCK_ROWS];
  const gint64 *values = no_values;
  guint16 missed[GB_BLOCK_ROWS];
  gint64 cells[GB_BLOCK_ROWS];
  guint32 next[GB_BLOCK_ROWS];

  /* Stacks are too many to remember. */
  if (end == first + 1 && columns[first] != NULL && columns[first]->type == GB_TYPE_TREE)
    {
      func (first, gb_batch_get (batch, columns[first]), states, batch->n_rows, user_data);
      return;
    }
  for (guint step = first; step < end && values == no_values; step++)
    if (columns[step] != NULL)
      values = gb_batch_get_source (batch, columns[step]);

  const guint32 n_missed = recall (memo, values, batch->n_rows, states, missed);

  for (guint32 i = 0; i < n_missed; i++)
    next[i] = states[missed[i]];
  for (guint step = first; n_missed > 0 && step < end; step++)
    {
      for (guint32 i = 0; i < n_missed; i++)
        cells[i] = columns[step] != NULL ? values[missed[i]] : GB_NULL;
      if (columns[step] != NULL)
        gb_batch_map (batch, columns[step], cells, n_missed);
      func (step, cells, next, n_missed, user_data);
    }
  for (guint32 i = 0; i < n_missed; i++)
    {
      const guint32 at = find_entry (values[missed[i]], states[missed[i]]);

      memo->entries[at].value = values[missed[i]];
      memo->entries[at].state = states[missed[i]];
      memo->entries[at].next = states[missed[i]] = next[i];
    }
}
