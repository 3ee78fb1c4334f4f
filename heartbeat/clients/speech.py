"""Text to audio, through a command or an OpenAI-compatible endpoint."""

from heartbeat.clients import http, process
from heartbeat.core.outcome import Failure
from heartbeat.core.values import Audio, Place
from heartbeat.settings.services import CommandVoice, EndpointVoice, Voice

MAX_BYTES = 10_000_000
MAX_CHARS = 4096
_FORMATS = {
    b"RIFF": "wav",
    b"OggS": "ogg",
    b"fLaC": "flac",
    b"ID3": "mp3",
    b"\xff\xf1": "aac",
    b"\xff": "mp3",
}


def speak(voice: Voice, text: str, place: Place, timeout: float) -> Audio:
    if len(text) > MAX_CHARS:
        raise Failure("voice", f"the text is over {MAX_CHARS} characters")
    data = b""
    if isinstance(voice, CommandVoice):
        data = process.output_of("voice", voice.command, place, timeout, text, MAX_BYTES)
    elif isinstance(voice, EndpointVoice):
        body = {
            "model": voice.model,
            "voice": voice.voice,
            "input": text,
            "response_format": voice.format,
        }
        url, headers = f"{voice.base_url}/audio/speech", http.bearer(voice.api_key)
        reply = http.fetch("voice", "POST", url, timeout, MAX_BYTES, json=body, headers=headers)
        if not reply.ok:
            raise Failure("voice", f"the speech endpoint answered HTTP {reply.status}")
        data = reply.body
    for start, name in _FORMATS.items():
        if data.startswith(start):
            return Audio(data, name)
    raise Failure("voice", "what came back is not wav, ogg, flac, mp3 or aac audio")
