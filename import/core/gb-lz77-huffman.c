/* Bits come in 16-bit words, the highest first, and are read two words ahead. The bytes of a long match's
 * length lie between the words. A symbol under 256 is a byte; the others have a match's length in their low
 * four bits, and above those the number of further bits that give its distance. */
#include "import/core/gb-lz77-huffman.h"

#include "import/core/gb-cursor.h"
#include "import/core/gb-lz77.h"

#define BLOCK_BYTES 65536
#define N_SYMBOLS (2 * GB_HUFFMAN_TABLE_BYTES)
#define MAX_CODE_BITS 15
#define QUICK_BITS 10
#define MIN_MATCH 3

/* Codes are canonical: by length and then by symbol, they share out all numbers of MAX_CODE_BITS. */
typedef struct
{
  guint16 symbols[N_SYMBOLS];       /* in that order */
  guint16 first[MAX_CODE_BITS + 2]; /* by length: its first place in those */
  guint32 start[MAX_CODE_BITS + 2]; /* and its first number */
  guint16 quick[1 << QUICK_BITS];   /* symbol << 4 | length; 0 for a longer code */
} Table;

typedef struct
{
  GbCursor in;
  guint32 next;
  int n_spare; /* bits in `next` beyond 16 */
} Bits;

static guint
get_length (const guint8 *lengths, guint symbol)
{
  return lengths[symbol / 2] >> symbol % 2 * 4 & 15;
}

static gboolean
build_table (const guint8 *lengths, Table *table)
{
  guint16 counts[MAX_CODE_BITS + 1] = { 0 };

  for (guint symbol = 0; symbol < N_SYMBOLS; symbol++)
    counts[get_length (lengths, symbol)]++;
  table->first[1] = table->start[1] = 0;
  for (guint length = 1; length <= MAX_CODE_BITS; length++)
    {
      table->first[length + 1] = table->first[length] + counts[length];
      table->start[length + 1] =
        table->start[length] + ((guint32) counts[length] << (MAX_CODE_BITS - length));
    }
  if (table->start[MAX_CODE_BITS + 1] != 1u << MAX_CODE_BITS)
    return FALSE;

  memset (counts, 0, sizeof counts);
  memset (table->quick, 0, sizeof table->quick);
  for (guint symbol = 0; symbol < N_SYMBOLS; symbol++)
    {
      const guint length = get_length (lengths, symbol);

      if (length == 0)
        continue;

      const guint rank = counts[length]++;
      const guint n_quick = length <= QUICK_BITS ? 1u << (QUICK_BITS - length) : 0;

      table->symbols[table->first[length] + rank] = symbol;
      for (guint i = 0; i < n_quick; i++)
        table->quick[(table->start[length] >> (MAX_CODE_BITS - QUICK_BITS)) + rank * n_quick + i] =
          symbol << 4 | length;
    }
  return TRUE;
}

static void
skip_bits (Bits *bits, guint count)
{
  bits->next <<= count;
  bits->n_spare -= (int) count;
  if (bits->n_spare < 0)
    {
      bits->next |= (guint32) gb_cursor_u16 (&bits->in) << -bits->n_spare;
      bits->n_spare += 16;
    }
}

static guint
read_symbol (Bits *bits, const Table *table)
{
  const guint quick = table->quick[bits->next >> (32 - QUICK_BITS)];
  const guint32 number = bits->next >> (32 - MAX_CODE_BITS);
  guint length = QUICK_BITS + 1;

  if (quick != 0)
    {
      skip_bits (bits, quick & 15);
      return quick >> 4;
    }
  while (number >= table->start[length + 1])
    length++;
  skip_bits (bits, length);
  return table->symbols[table->first[length] + ((number - table->start[length]) >> (MAX_CODE_BITS - length))];
}

/* A length continues in ever wider fields while each is all ones. */
static guint64
read_length (GbCursor *in, guint symbol)
{
  guint64 length = symbol & 15;

  if (length < 15)
    return length;
  length = gb_cursor_u8 (in);
  if (length < 255)
    return length + 15;
  length = gb_cursor_u16 (in);
  return length != 0 ? length : gb_cursor_u32 (in);
}

/* Returns where it stopped. The last match may reach past the block's end. */
static gsize
decode_block (Bits *bits, const Table *table, guint8 *out, gsize done, gsize out_size)
{
  const gsize end = done + MIN (out_size - done, BLOCK_BYTES);

  bits->next = (guint32) gb_cursor_u16 (&bits->in) << 16;
  bits->next |= gb_cursor_u16 (&bits->in);
  bits->n_spare = 16;
  while (done < end && !bits->in.overrun)
    {
      const guint symbol = read_symbol (bits, table);

      if (symbol < 256)
        {
          out[done++] = symbol;
          continue;
        }

      const guint64 whole_length = MIN_MATCH + read_length (&bits->in, symbol);
      const gsize length = MIN (whole_length, out_size - done);
      const guint n_bits = symbol >> 4 & 15;
      const gsize distance = ((gsize) 1 << n_bits) + (gsize) ((guint64) bits->next >> (32 - n_bits));

      bits->in.overrun |= distance > done;
      if (bits->in.overrun)
        break;
      skip_bits (bits, n_bits);
      gb_lz77_copy_match (out + done, distance, length, out_size - done);
      done += length;
    }
  return done;
}

gsize
gb_lz77_huffman_decode (const guint8 *in, gsize in_size, guint8 *out, gsize out_size)
{
  Bits bits = { { in, in_size } };
  gsize done = 0;

  while (done < out_size && !bits.in.overrun)
    {
      const guint8 *lengths = gb_cursor_take (&bits.in, GB_HUFFMAN_TABLE_BYTES);
      Table table;

      if (lengths == NULL || !build_table (lengths, &table))
        break;
      done = decode_block (&bits, &table, out, done, out_size);
    }
  return done;
}
