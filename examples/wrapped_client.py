"""Give an OpenAI client a memory. It needs OPENAI_API_KEY, or a server at OPENAI_BASE_URL."""

from openai import OpenAI

from planlearn import Memory

MODEL = "gpt-4.1-mini"

memory = Memory(user="example", agent="kitchen")
client = memory.register(OpenAI())

client.responses.create(model=MODEL, input="I am allergic to peanuts.")

# This call has no history, and could be in another process next week.
reply = client.responses.create(model=MODEL, input="Which snack should I eat on the train?")
print(reply.output_text)
print(memory.recall("Which snack should I eat?")[0].text)  # → I am allergic to peanuts.

memory.feedback(reply, "bad", note="Suggest snacks that need no fridge.")
