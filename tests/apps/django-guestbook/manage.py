"""A Django project in one file: a form behind the CSRF check."""

from django.conf import settings
from django.core.management import execute_from_command_line
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect
from django.urls import path
from django.utils.html import format_html

PAGE = """<!doctype html><html lang="en"><head><title>Guestbook</title><link rel="icon" href="data:,"></head><body>
<form method="post"><input type="hidden" name="csrfmiddlewaretoken" value="{}">
<input name="name" aria-label="Name"><button>Sign</button></form><output>{}</output></body></html>"""


def guestbook(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        response = redirect(request.build_absolute_uri("/?signed"))
        response.set_cookie("guest", request.POST["name"])
        return response
    guest = request.COOKIES.get("guest")
    return HttpResponse(format_html(PAGE, get_token(request), f"Signed by {guest}" if guest else ""))


urlpatterns = [path("", guestbook)]

settings.configure(
    DEBUG=True,
    SECRET_KEY="for tests only",
    ROOT_URLCONF=__name__,
    MIDDLEWARE=[
        "django.middleware.security.SecurityMiddleware",
        "django.middleware.gzip.GZipMiddleware",
        "django.middleware.common.CommonMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
    ],
)
execute_from_command_line()
